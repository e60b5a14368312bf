import type { JSX } from 'preact';
import { useScrubbing } from '../widgets/scrubbing.ts';
import type { Study } from './study.ts';

/** Draws White's chances after each reviewed move, with a dot for each error. A click, a tap or a drag shows that move. */
export function ChancesGraph({ study }: { study: Study }): JSX.Element {
  const [moves, line] = [study.review.moves.value, study.review.line.value];
  const scrubbing = useScrubbing((share) =>
    study.goTo([study.tree.value.root, ...line][Math.round(share * line.length)]),
  );
  const points = moves.map(({ ply, chances }) => `${ply},${(1 - chances[1]).toFixed(3)}`).join(' ');
  const start = `0,${1 - (moves[0]?.chances[0] ?? 0.5)}`;
  const shown = line.indexOf(study.node.value) + 1;
  return (
    <figure class="graph chances">
      <figcaption aria-hidden="true">
        {['100%', '50%', '0%'].map((label) => (
          <small key={label}>{label}</small>
        ))}
      </figcaption>
      <svg
        viewBox={`0 0 ${line.length} 1`}
        preserveAspectRatio="none"
        role="img"
        aria-label="White's chances, move by move"
        {...scrubbing}
      >
        <rect width={moves.length} height={1} />
        <polygon points={`0,1 ${start} ${points} ${moves.length},1`} />
        <path class="axis" d={`M0 0.5H${line.length}`} />
        {shown > 0 && <path class="cursor" d={`M${shown} 0V1`} />}
        {moves.map(
          ({ ply, mark, chances }) =>
            mark && <path key={ply} class={`dot ${mark}`} d={`M${ply} ${1 - chances[1]}h0`} />,
        )}
      </svg>
    </figure>
  );
}
