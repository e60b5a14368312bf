import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { findOpenings, NAMED_OPENINGS } from '../../../core/chess/named-openings.ts';

const ROWS_SHOWN = 6;

interface OpeningPickerProps {
  /** The name is empty while the search matches nothing. */
  name: string;
  onChange(name: string): void;
}

function numbered(line: string): string {
  return line
    .split(' ')
    .map((move, ply) => (ply % 2 === 0 ? `${1 + ply / 2}. ${move}` : move))
    .join(' ');
}

/** A list of openings that narrows as the user types. The chosen one is always among those shown. */
export function OpeningPicker({ name, onChange }: OpeningPickerProps): JSX.Element {
  const [query, setQuery] = useState('');
  const search = (text: string): void => {
    const found = findOpenings(text);
    setQuery(text);
    if (!found.includes(name)) onChange(found[0] ?? '');
  };
  const moves = NAMED_OPENINGS.get(name);
  return (
    <div class="start-opening">
      <input
        type="search"
        aria-label="Search the openings"
        placeholder="Search, such as najdorf"
        value={query}
        onInput={(event) => search(event.currentTarget.value)}
      />
      <select
        aria-label="Opening"
        size={ROWS_SHOWN}
        value={name}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {findOpenings(query).map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
      <p class="help" role="status">
        {moves ? numbered(moves) : query && 'No opening has this name.'}
      </p>
    </div>
  );
}
