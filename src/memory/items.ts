import { sortBy, unique } from './collections.ts';
import { shortHash } from './ids.ts';
import type { Amendment, Anchor, Memory, Place, Ruling, Source, SourceKind, Status } from './records.ts';
import { withoutPart } from './sources/names.ts';
import { standingWith } from './standing.ts';

/** A memory or a raw source, as a reader sees it. This is the public JSON form. */
export interface Item
  extends Omit<Memory, 'kind' | 'status' | 'grounds' | 'anchors' | 'origin' | 'importance' | 'branches' | 'cited'> {
  kind: Memory['kind'] | SourceKind;
  status: Status | null;
  grounds: string | null;
  anchors: Pick<Anchor, 'path' | 'symbol'>[];
  origin: Memory['origin'] | null;
  importance: number | null;
  /** The unmerged branch that it comes from. */
  branch: string | null;
  closed: boolean;
  /** It is stale because the code breaks its rule, so it is the code that may be wrong. */
  violated: boolean;
  /** What an agent asked for and only a person can do. */
  proposals: Pick<Amendment, 'type' | 'successor' | 'note' | 'actor'>[];
  /** Changes with the stored content and with every amendment. */
  revision: string;
}

type Standing = Pick<Item, 'status' | 'grounds'>;

/** Unmerged work is the way things are done on its own branch, and only a proposal elsewhere. */
function onBranch(standing: Standing, branches: string[], readerBranch: string | null): Standing {
  const isInForce = standing.status === 'current' || standing.status === null;
  if (!isInForce || branches.length === 0 || branches.includes(readerBranch ?? 'HEAD')) return standing;
  return { status: 'proposed', grounds: `on the unmerged branch ${branches[0]}` };
}

function amendedStanding({ type, actor, date, note }: Amendment): Standing {
  const grounds = `${type} by ${actor.origin === 'person' ? '' : `${actor.origin} `}${actor.name} on ${date.slice(0, 10)}`;
  if (type === 'restored') return { status: 'current', grounds };
  return { status: type === 'superseded' ? 'superseded' : 'stale', grounds: note ? `${grounds}: ${note}` : grounds };
}

/** A person accepts these words, and not whatever their author later puts in their place. */
export function claimDigest({ title, text, reason }: Memory): string {
  return shortHash(title, text, reason ?? '');
}

/** What verification has found of a memory. */
interface Verification {
  anchors?: Place[];
  ruling?: Ruling;
  successor?: string | null;
  /** The reader has no use for a revision. */
  isUnrevised?: boolean;
}

/** Lays what the code says over what is stored, and over both the amendments of it and of those that merged into it. */
export function memoryItem(
  memory: Memory,
  amendments: Amendment[],
  readerBranch: string | null,
  code: Verification = {},
): Item {
  const { branches, anchors, sources, status: _status, grounds: _grounds, cited: _cited, ...shared } = memory;
  const { status, grounds } = standingWith(memory, code.ruling);
  const names = new Set([memory.id, ...memory.aliases]);
  // Two memories of which one superseded the other may since have merged.
  const own = sortBy(amendments, (each) => [each.date, each.type]).filter(
    ({ memoryId, successor }) => names.has(memoryId) && !names.has(successor ?? ''),
  );
  const superseded = own.findLast(({ type }) => type === 'superseded');
  const closed = own.findLast(({ type }) => type === 'closed');
  const restored = own.findLast(({ type, note }) => type === 'restored' && note === grounds);
  const decisive = superseded ?? closed ?? own.findLast(({ type }) => type === 'dismissed') ?? restored;
  const declined = own.findLast(({ type }) => type === 'declined')?.date ?? '';
  const isAccepted = own.some(({ type, note }) => type === 'accepted' && note === claimDigest(memory));
  return {
    ...shared,
    ...(decisive ? amendedStanding(decisive) : onBranch({ status, grounds }, branches, readerBranch)),
    supersededBy:
      superseded?.successor ??
      (restored ? null : (memory.supersededBy ?? (status === 'superseded' ? code.successor : null) ?? null)),
    // The sections of a record add nothing to the record's own reference.
    sources: sources.filter((ref) => ref === withoutPart(ref) || !sources.includes(withoutPart(ref))),
    anchors: (code.anchors ?? anchors).map(({ path, symbol }) => ({ path, symbol })),
    trusted: memory.trusted || isAccepted,
    conflictsWith: unique([
      ...memory.conflictsWith,
      ...own.flatMap(({ type, successor }) => (type === 'conflicts' && successor) || []),
    ]),
    branch: branches[0] ?? null,
    closed: closed !== undefined || (!decisive && code.ruling?.cause === 'finished'),
    violated: !decisive && status === 'stale' && code.ruling?.cause === 'violated',
    proposals: own
      .filter(
        ({ type, date }) =>
          type.endsWith('-proposed') && date > declined && !(superseded && type === 'supersession-proposed'),
      )
      .map(({ type, successor, note, actor }) => ({ type, successor, note, actor })),
    revision: code.isUnrevised ? '' : shortHash(JSON.stringify([memory, own])),
  };
}

export function sourceItem(source: Source, readerBranch: string | null): Item {
  const { id, kind, title, text, date, author, codeTerms, trusted, branches } = source;
  return {
    id,
    aliases: [],
    kind,
    title,
    text,
    reason: null,
    rejected: [],
    date,
    author,
    tags: [],
    importance: null,
    evidence: [],
    codeTerms,
    origin: null,
    scope: kind === 'session' ? 'personal' : 'project',
    trusted,
    ...(source.proposal
      ? { status: 'proposed', grounds: source.proposal }
      : onBranch({ status: null, grounds: null }, branches, readerBranch)),
    supersededBy: null,
    conflictsWith: [],
    sources: [source.ref],
    anchors: source.paths.map((path) => ({ path, symbol: null })),
    branch: branches[0] ?? null,
    closed: false,
    violated: false,
    proposals: [],
    revision: shortHash(title, text),
  };
}

export function isMemory(item: Item): boolean {
  return item.origin !== null;
}

export function isThread(item: Pick<Item, 'kind'>): boolean {
  return item.kind === 'followup' || item.kind === 'handoff';
}
