import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { unique } from '../../../memory/collections.ts';
import { type Draft, draftOf, type Edit } from './editing/draft.ts';
import {
  type Content,
  missingFolders,
  readContent,
  realPath,
  requireWritable,
  withFile,
  writeFiles,
} from './editing/files.ts';
import { isHollow } from './editing/json-text.ts';
import type { Part } from './host.ts';
import type { Launch } from './launch.ts';
import { type Receipt, readReceipt, receiptFile } from './receipt.ts';

export interface FileChange {
  file: string;
  action: 'create' | 'update' | 'delete';
  edits: Edit[];
}

/** Everything that is to be written. Making one writes nothing. */
export interface Plan {
  changes: FileChange[];
  contents: Map<string, Content>;
  receipt: Receipt;
}

interface OpenFile {
  /** As the host knows it, which may be a link. */
  file: string;
  before: Content;
  draft: Draft;
}

/** The key in `Draft.found` for the text of a file that was there, with nothing in it. */
const EMPTY_FILE = 'empty file';
const isEmpty = (text: string): boolean => !text.trim() || isHollow(text);

/** The files that change, by real path, since hosts may share one. */
function editFiles(parts: Part[], receipt: Receipt, edit: (part: Part, draft: Draft) => void): [string, OpenFile][] {
  const files = new Map<string, OpenFile>();
  for (const part of parts) {
    withFile(part.file, () => {
      const path = realPath(part.file);
      const before = readContent(path);
      const open = files.get(path) ?? {
        file: part.file,
        before,
        draft: draftOf(before.text ?? '', receipt.files[path]),
      };
      files.set(path, open);
      edit(part, open.draft);
      if (open.draft.edits.length > 0) requireWritable(path);
    });
  }
  return [...files].filter(([, { draft }]) => draft.edits.length > 0);
}

function record(plan: Plan, path: string, { file, before, draft }: OpenFile, text: string | null): void {
  const action = before.text === null ? 'create' : text === null ? 'delete' : 'update';
  plan.changes.push({ file, action, edits: draft.edits });
  plan.contents.set(path, { ...before, text });
}

export function planAdding(parts: Part[], launch: Launch): Plan {
  const receipt = readReceipt();
  const plan: Plan = { changes: [], contents: new Map(), receipt };
  for (const [path, open] of editFiles(parts, receipt, (part, draft) => part.add(draft, launch))) {
    const { before, draft } = open;
    if (before.text !== null && isEmpty(before.text)) draft.found[EMPTY_FILE] = before.text;
    receipt.files[path] = draft.found;
    receipt.folders = unique([...receipt.folders, ...missingFolders(path)]);
    record(plan, path, open, draft.text);
  }
  return plan;
}

export function planRemoving(parts: Part[]): Plan {
  const receipt = readReceipt();
  const plan: Plan = { changes: [], contents: new Map(), receipt };
  for (const [path, open] of editFiles(parts.toReversed(), receipt, (part, draft) => part.remove(draft))) {
    const { text, found } = open.draft;
    delete receipt.files[path];
    record(plan, path, open, isEmpty(text) ? (found[EMPTY_FILE] ?? null) : text);
  }
  plan.changes.reverse();
  return plan;
}

export function applyPlan({ contents, receipt }: Plan): void {
  if (contents.size === 0) return;
  const withReceipt = (): [string, Content] => [receiptFile(), { text: JSON.stringify(receipt), hasBom: false }];
  writeFiles(new Map([withReceipt(), ...contents]));

  // In this order, a folder comes before the one that holds it.
  for (const folder of receipt.folders.toSorted().reverse()) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
  if (receipt.folders.every(existsSync)) return;
  receipt.folders = receipt.folders.filter(existsSync);
  writeFiles(new Map([withReceipt()]));
}
