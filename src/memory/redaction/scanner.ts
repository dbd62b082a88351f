import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import { REDACTED } from './patterns.ts';

// Registered one by one, without the rule that lets a comment in the scanned text switch detection off.
const RULES = creator.rules.filter(({ meta }) => meta.type === 'scanner').map((rule) => ({ id: rule.meta.id, rule }));

// The profiler keeps every timing mark of every call, which would fill a long-lived process.
secretLintProfiler.mark = () => undefined;

export async function redactKnownSecrets(content: string): Promise<string> {
  const { messages } = await lintSource({
    source: { content, filePath: 'text.txt', contentType: 'text' },
    options: { config: { rules: RULES }, maskSecrets: true, noPhysicFilePath: true },
  });
  let redacted = '';
  let position = 0;
  for (const [start, end] of messages.map(({ range }) => range).sort((a, b) => a[0] - b[0])) {
    if (end <= position) continue;
    const from = Math.max(start, position);
    // A match that runs into the next text must not swallow the separator.
    redacted += content.slice(position, from) + content.slice(from, end).replace(/[^\0\n]+/g, REDACTED);
    position = end;
  }
  return redacted + content.slice(position);
}
