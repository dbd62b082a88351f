import { homedir } from 'node:os';
import { join } from 'node:path';
import { blocksOf, CLAUDE_TOOLS, readResult } from './claude-code-tools.ts';
import { type Fields, fieldsOf, stringOf, textOf, textsOf } from './fields.ts';
import type { HostReader, Reading, Sighting } from './host-reader.ts';
import { spansOf } from './tidy.ts';

const BESIDE_WORDS = spansOf('system-reminder', 'ide_opened_file', 'ide_selection', 'user-prompt-submit-hook');

/** Slash commands, shell escapes and notices, which are all filed as the user's messages. */
const NOT_WORDS =
  /^\s*(?:<(?:(?:local-)?command-|bash-|task-notification|teammate-message)|\[Request interrupted by user)/;

export function claudeProjects(): string {
  return join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'projects');
}

function isPrompt({ origin, promptSource, rowSource }: Fields): boolean {
  if (origin) return fieldsOf(origin).kind === 'human';
  // Older versions mark only what is not a prompt.
  return promptSource ? promptSource === 'typed' || promptSource === 'sdk' : !rowSource;
}

function said(content: unknown): Sighting[] {
  const texts = textsOf(content).map((text) => text.replace(BESIDE_WORDS, ''));
  return [{ type: 'said', text: texts.filter((text) => !NOT_WORDS.test(text)).join('\n') }];
}

async function readUser(record: Fields, reading: Reading): Promise<Sighting[]> {
  if (record.isMeta || record.isCompactSummary || record.isVisibleInTranscriptOnly) return [];
  const results = blocksOf(record).filter(({ type }) => type === 'tool_result');
  if (results.length === 0) return isPrompt(record) ? said(fieldsOf(record.message).content) : [];
  const sightings: Sighting[] = [];
  for (const result of results) sightings.push(...(await readResult(result, record, reading)));
  return record.userFeedback ? [...sightings, ...said(record.userFeedback)] : sightings;
}

function readAssistant(record: Fields, { memo, here }: Reading): Sighting[] {
  const { model, content } = fieldsOf(record.message);
  if (record.isApiErrorMessage || model === '<synthetic>') return [];
  for (const [index, { type, id, name }] of blocksOf(record).entries()) {
    if (type === 'tool_use' && CLAUDE_TOOLS.has(stringOf(name))) memo.table('calls').set(stringOf(id), here(index));
  }
  return [{ type: 'replied', text: textOf(content) }];
}

/** What is typed during a turn is attached to it, as are the reports of background tasks. */
function readAttachment(attachment: Fields): Sighting[] {
  const { type, commandMode = 'prompt', isMeta, prompt } = attachment;
  return type === 'queued_command' && commandMode === 'prompt' && !isMeta && isPrompt(attachment) ? said(prompt) : [];
}

async function readRecord(record: Fields, reading: Reading): Promise<Sighting[]> {
  if (record.type === 'user') return readUser(record, reading);
  if (record.type === 'assistant') return readAssistant(record, reading);
  if (record.type === 'attachment') return readAttachment(fieldsOf(record.attachment));
  return record.type === 'system' && record.subtype === 'compact_boundary' ? [{ type: 'compacted' }] : [];
}

export const claudeCode: HostReader = {
  roots: () => [claudeProjects()],

  async head({ type, sessionId, cwd, gitBranch, isSidechain, agentId, uuid }) {
    const [session, folder, branch] = [stringOf(sessionId), stringOf(cwd), stringOf(gitBranch)];
    if (!['user', 'assistant', 'attachment', 'system'].includes(stringOf(type)) || !session || !folder) return null;
    return {
      host: 'claude-code',
      session,
      subagent: isSidechain ? stringOf(agentId) || stringOf(uuid) : null,
      folder,
      branch: branch && branch !== 'HEAD' ? branch : null,
      remoteUrl: null,
    };
  },

  async read(record, reading) {
    const sightings = await readRecord(record, reading);
    if (!sightings.some(({ type }) => type === 'said')) return sightings;
    // Older versions kept a subagent's records in its parent's file, and a record may be written again on resuming.
    const isOwn = !record.isSidechain && reading.memo.table('seen').isNew(stringOf(record.uuid));
    return isOwn ? sightings : sightings.filter(({ type }) => type !== 'said');
  },
};
