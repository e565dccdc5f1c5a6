/** Sorts UTF-16 units into 2^bits symbols. Symbol 0 is a gap; a run of gaps counts as one. */
export interface Alphabet {
  bits: number;
  symbols: Uint8Array;
}

/** Finds many strings in one pass (Aho-Corasick), and reports the labels of those that end at each index. */
export type Automaton = (units: Uint16Array, report: (labels: number[], index: number) => void) => void;

export function createAutomaton({ bits, symbols }: Alphabet, strings: Map<string, number[]>): Automaton {
  const size = 1 << bits;
  const capacity = [...strings.keys()].reduce((sum, { length }) => sum + length, 2);
  const edges = new Int32Array(capacity * size);
  const labels: (number[] | undefined)[] = [undefined];
  const endsInGap = new Uint8Array(capacity);
  const insert = (text: string): number => {
    let state = 0;
    for (let index = 0; index < text.length; index++) {
      const symbol = symbols[text.charCodeAt(index)] as number;
      if (symbol === 0 && endsInGap[state]) continue;
      edges[state * size + symbol] ||= labels.push(undefined) - 1;
      state = edges[state * size + symbol] as number;
      endsInGap[state] = symbol === 0 ? 1 : 0;
    }
    return state;
  };
  const afterGap = insert(' ');
  for (const [text, own] of strings) {
    const state = insert(text);
    labels[state] = [...(labels[state] ?? []), ...own];
  }

  const fallback = new Int32Array(labels.length);
  const queue = [0];
  for (const state of queue) {
    const back = fallback[state] as number;
    const inherited = labels[back];
    if (inherited) labels[state] = [...new Set([...(labels[state] ?? []), ...inherited])];
    for (let symbol = 0; symbol < size; symbol++) {
      const child = edges[state * size + symbol];
      const other = state === 0 ? 0 : (edges[back * size + symbol] as number);
      if (child) {
        fallback[child] = other;
        queue.push(child);
      } else edges[state * size + symbol] = other;
    }
    if (endsInGap[state]) edges[state * size] = state;
  }
  // An entry holds twice the next state, plus one if a string ends there. The narrower table stays in the cache.
  const table = new (labels.length < 0x8000 ? Uint16Array : Uint32Array)(labels.length * size);
  const entryOf = Uint32Array.from(labels, (own, state) => state * 2 + (own ? 1 : 0));
  for (let index = 0; index < table.length; index++) table[index] = entryOf[edges[index] as number] as number;

  return (units, report) => {
    let entry = afterGap * 2;
    for (let from = 0; from < units.length; from += CHUNK) {
      const chunk = units.subarray(from, from + CHUNK);
      const count = walk(table, symbols, bits, entry, chunk, sighted);
      for (let at = 0; at < count; at += 2)
        report(labels[(sighted[at] as number) >> 1] as number[], from + (sighted[at + 1] as number));
      entry = sighted[count] as number;
    }
    // The end of the text is a gap too.
    entry = table[(entry >> 1) << bits] as number;
    if (entry & 1) report(labels[entry >> 1] as number[], units.length);
  };
}

const CHUNK = 8192;
const sighted = new Int32Array(2 * CHUNK + 1);

/**
 * The hot loop, kept free of calls. It fills `out` with pairs of entry and index where strings end, then the last entry,
 * and gives the place of that.
 */
function walk(
  table: Uint16Array | Uint32Array,
  symbols: Uint8Array,
  bits: number,
  first: number,
  units: Uint16Array,
  out: Int32Array,
): number {
  let entry = first;
  let count = 0;
  for (let index = 0; index < units.length; index++) {
    entry = table[((entry >> 1) << bits) | (symbols[units[index] as number] as number)] as number;
    out[count] = entry;
    out[count + 1] = index;
    count += (entry & 1) << 1;
  }
  out[count] = entry;
  return count;
}
