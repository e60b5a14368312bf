/** Finds one player among the names in PGN tags, which files spell in several ways. */

/** Letter case, accents, punctuation and the order of the words do not count: `Réti, Richard` is `richard reti`. */
function nameKey(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .split(/[\s,.]+/)
    .filter(Boolean)
    .sort()
    .join(' ');
}

export function isNamed(wanted: string): (name: string | undefined) => boolean {
  const key = nameKey(wanted);
  // The two names of a game are asked about at every move.
  const recent: [name: string, matches: boolean][] = [];
  return (name) => {
    if (name === undefined) return false;
    let known = recent.find(([seen]) => seen === name);
    if (!known) {
      known = [name, nameKey(name) === key];
      if (recent.push(known) > 2) recent.shift();
    }
    return known[1];
  };
}
