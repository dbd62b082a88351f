export function unique<Value>(values: Iterable<Value>): Value[] {
  return [...new Set(values)];
}

export function uniqueBy<Value>(values: Iterable<Value>, keyOf: (value: Value) => string): Value[] {
  const firsts = new Map<string, Value>();
  for (const value of values) if (!firsts.has(keyOf(value))) firsts.set(keyOf(value), value);
  return [...firsts.values()];
}

export function byId<Value extends { id: string }>(values: Value[]): Map<string, Value> {
  return new Map(values.map((value) => [value.id, value]));
}

/** Files each value under every key that it gives. */
export function groupBy<Key, Value>(values: Iterable<Value>, keysOf: (value: Value) => Key[]): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) {
    for (const key of keysOf(value)) {
      const group = groups.get(key);
      if (group) group.push(value);
      else groups.set(key, [value]);
    }
  }
  return groups;
}

/** A sorted copy: ascending by the first key, with each later key breaking ties. */
export function sortBy<Value>(
  values: Iterable<Value>,
  keysOf: (value: Value) => (string | number | boolean)[],
): Value[] {
  return Array.from(values, (value) => ({ value, keys: keysOf(value) }))
    .sort((a, b) => {
      for (const [index, key] of a.keys.entries()) {
        const other = b.keys[index] ?? key;
        if (key !== other) return key < other ? -1 : 1;
      }
      return 0;
    })
    .map(({ value }) => value);
}
