import fc from 'fast-check';

/** Seeded, so that a failure repeats. */
export function check(...arbitrariesAndPredicate) {
  return fc.assert(fc.property(...arbitrariesAndPredicate), { seed: 2027, numRuns: 300 });
}

/** Text made of the given pieces and of arbitrary characters. */
export function textFrom(pieces) {
  const piece = fc.oneof(
    { weight: 8, arbitrary: fc.constantFrom(...pieces) },
    fc.string({ unit: 'grapheme', maxLength: 8 }),
  );
  return fc.array(piece, { maxLength: 50, size: 'max' }).map((parts) => parts.join(''));
}
