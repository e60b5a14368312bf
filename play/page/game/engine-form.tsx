import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { Option, OptionValue } from '../../../core/options.ts';
import type { EngineDescriptor } from '../../api.ts';
import { sentence } from '../messages.ts';
import { Choices } from '../widgets/choices.tsx';
import {
  defaultPlayer,
  findDescriptor,
  firstLevel,
  formOptions,
  hasFullStrength,
  levelMeaning,
  levelName,
  levelsOf,
  type Scale,
  scaleOf,
  scalesOf,
} from './levels.ts';
import type { EnginePlayer } from './record.ts';

interface EngineFormProps {
  legend: string;
  engines: readonly EngineDescriptor[];
  player: EnginePlayer;
  onChange(player: EnginePlayer): void;
}

/** Chooses an engine, its strength and its options. The form is built from the engine's descriptor. */
export function EngineForm({ legend, engines, player, onChange }: EngineFormProps): JSX.Element {
  const descriptor = findDescriptor(engines, player) ?? engines[0];
  const setOption = (option: Option, value: OptionValue): void => {
    const { [option.name]: _, ...others } = player.options;
    onChange({ ...player, options: value === option.default ? others : { ...others, [option.name]: value } });
  };
  return (
    <section class="engine-form" aria-label={legend}>
      <Choices
        legend={legend}
        choices={engines.map((each) => [each, each.name])}
        value={descriptor}
        onChange={(chosen) => onChange(defaultPlayer(chosen))}
      />
      <p class="help">{descriptor.description}.</p>
      {scalesOf(descriptor).length > 0 && (
        <Strength key={`${descriptor.name} strength`} {...{ descriptor, player, onChange }} />
      )}
      <details key={descriptor.name}>
        <summary>Options of {descriptor.name}</summary>
        {formOptions(descriptor).map((option) => (
          <OptionField
            key={option.name}
            option={option}
            value={player.options[option.name] ?? option.default}
            onChange={(value) => setOption(option, value)}
          />
        ))}
      </details>
    </section>
  );
}

interface StrengthProps extends Pick<EngineFormProps, 'player' | 'onChange'> {
  descriptor: EngineDescriptor;
}

/** One slider for the engine's strength. An engine with both depths and ratings gets a choice of the slider's scale. */
function Strength({ descriptor, player, onChange }: StrengthProps): JSX.Element {
  const { level } = player;
  const id = useId();
  const scales = scalesOf(descriptor);
  const [scale, setScale] = useState(level === undefined ? scales[0] : scaleOf(level));
  // A rating from the command line may lie between two steps.
  const steps = new Set([...levelsOf(descriptor, scale), ...(level === undefined ? [] : [level])]);
  const levels = [...[...steps].sort((a, b) => a - b), ...(hasFullStrength(descriptor) ? [undefined] : [])];
  const changeScale = (chosen: Scale): void => {
    setScale(chosen);
    onChange({ ...player, level: firstLevel(descriptor, chosen) });
  };
  return (
    <div class="level">
      <label for={id}>Strength</label>
      {scales.length > 1 && (
        <Choices
          legend="Strength by"
          choices={scales.map((each) => [each, sentence(each)])}
          value={scale}
          onChange={changeScale}
        />
      )}
      <strong>{sentence(levelName(descriptor, level))}</strong>
      <input
        id={id}
        type="range"
        max={levels.length - 1}
        value={levels.indexOf(level)}
        aria-valuetext={levelName(descriptor, level)}
        onInput={(event) => onChange({ ...player, level: levels[event.currentTarget.valueAsNumber] })}
      />
      <p class="help">{levelMeaning(descriptor, level)}</p>
    </div>
  );
}

interface OptionFieldProps {
  option: Option;
  value: OptionValue;
  onChange(value: OptionValue): void;
}

function OptionField({ option, value, onChange }: OptionFieldProps): JSX.Element {
  const id = useId();
  const shared = { id, 'aria-describedby': `${id}-help` };
  const control = (): JSX.Element => {
    switch (option.type) {
      case 'check':
        return (
          <input
            {...shared}
            type="checkbox"
            checked={value === true}
            onChange={(e) => onChange(e.currentTarget.checked)}
          />
        );
      case 'combo':
        return (
          <select {...shared} value={String(value)} onChange={(e) => onChange(e.currentTarget.value)}>
            {option.choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        );
      case 'spin':
        return (
          <input
            {...shared}
            type="number"
            required
            min={option.min}
            max={option.max}
            defaultValue={String(value)}
            onInput={({ currentTarget }) => currentTarget.validity.valid && onChange(currentTarget.valueAsNumber)}
          />
        );
      case 'string':
        return (
          <input
            {...shared}
            maxLength={200}
            required={option.form !== undefined}
            pattern={option.form?.pattern}
            title={option.form?.expected}
            value={String(value)}
            onInput={(e) => onChange(e.currentTarget.value)}
          />
        );
    }
  };
  return (
    <div class="option">
      <label for={id}>{option.name}</label>
      {control()}
      <p id={`${id}-help`} class="help">
        {option.description.replaceAll('`', '')}
      </p>
    </div>
  );
}
