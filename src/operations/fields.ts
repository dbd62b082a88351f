import * as z from 'zod/mini';

export const LONGEST_TEXT = 100_000;

export const text = z.string().check(z.maxLength(LONGEST_TEXT));
export const label = z.string().check(z.trim(), z.minLength(1), z.maxLength(1000));
export const labels = z._default(z.array(label).check(z.maxLength(100)), []);
export const flag = z._default(z.boolean(), false);

/** Takes a number as typed on a command line too. */
export function wholeNumber(least: number, most: number): z.ZodMiniType<number> {
  const error = `expected a whole number from ${least} to ${most}`;
  return z.coerce
    .number({ error })
    .check(z.refine((value) => Number.isInteger(value) && value >= least && value <= most, { error }));
}

/** One of `values`, in any letter case. */
export function choice<const Values extends readonly string[]>(values: Values): z.ZodMiniType<Values[number]> {
  return z.pipe(z.string().check(z.toLowerCase()), z.enum(values)) as z.ZodMiniType<Values[number]>;
}
