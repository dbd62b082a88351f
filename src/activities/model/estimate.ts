import { dollarsFor, type Model } from '../../memory/model/port.ts';
import { EXTRACT } from '../../memory/model/prompts/extract.ts';
import { MOST_TOKENS_A_CALL, membersOf, packCalls, tokensOf, type Unit } from '../../memory/model/units.ts';
import type { Store } from '../../memory/ports.ts';
import { estimateTokens, grouped, plural } from '../../memory/text.ts';
import { gatherUnits, isAlreadyRead, recipeOf } from './gather.ts';

const PAGE = 2000;
/** An answer's tokens for each source, given that about half hold a decision. */
const OUTPUT_A_SOURCE = 70;
/** What comparing the decisions adds to reading the sources. */
const COMPARING_SHARE = 0.3;

export interface Estimate {
  destination: string;
  sources: number;
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Null where the price is unknown or a subscription pays. */
  dollars: number | null;
}

export async function queuedIds(store: Store): Promise<string[]> {
  return (await store.queued('extract')).map(({ id }) => id);
}

/** The units of these sources that the model has yet to read, a page at a time. */
export async function* unreadUnits(store: Store, ids: string[], model: Model): AsyncGenerator<Unit[]> {
  const seen = new Set<string>();
  for (let start = 0; start < ids.length; start += PAGE) {
    const units = await gatherUnits(
      store,
      ids.slice(start, start + PAGE).filter((id) => !seen.has(id)),
    );
    for (const { id } of units.flatMap(membersOf)) seen.add(id);
    yield units.filter((unit) => !isAlreadyRead(unit, recipeOf(model)));
  }
}

export async function estimate(model: Model, ...backlogs: AsyncIterable<Unit[]>[]): Promise<Estimate> {
  let [sources, calls, tokens] = [0, 0, 0];
  for (const backlog of backlogs) {
    for await (const units of backlog) {
      sources += units.flatMap(membersOf).length;
      calls += packCalls(units, MOST_TOKENS_A_CALL).length;
      tokens += units.reduce((sum, unit) => sum + tokensOf(unit), 0);
    }
  }
  const withComparing = (count: number): number => Math.round(count * (1 + COMPARING_SHARE));
  const usage = {
    input: withComparing(tokens + calls * estimateTokens(EXTRACT.system)),
    output: sources * OUTPUT_A_SOURCE,
  };
  return {
    destination: model.destination,
    sources,
    calls: withComparing(calls),
    inputTokens: usage.input,
    outputTokens: usage.output,
    dollars: dollarsFor(model, usage),
  };
}

export function estimateText({ destination, sources, calls, inputTokens, outputTokens, dollars }: Estimate): string {
  const cost = dollars === null ? '' : `, $${Math.max(dollars, sources > 0 ? 0.01 : 0).toFixed(2)}`;
  return `${plural(sources, 'source')} to send to ${destination}: about ${plural(calls, 'call')}, ${grouped(inputTokens + outputTokens)} tokens${cost}.`;
}
