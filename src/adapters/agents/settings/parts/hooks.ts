import { type Draft, isObject, type Path, valueAt } from '../editing/draft.ts';
import { appendValue, json, listAt, removeValue, setValue } from '../editing/json.ts';
import type { Part } from '../host.ts';
import { type Launch, parseHookCommand } from '../launch.ts';

export interface HookLayout {
  file: string;
  /** Each event, with the tools that it is limited to. */
  events: Record<string, string | null>;
  /** `grouped` lists hold `{matcher, hooks: [handler]}`. `flat` ones hold handlers, in a file with a version. */
  shape: 'grouped' | 'flat';
  handler(launch: Launch, event: string, seconds: number): Record<string, unknown>;
}

export interface InstalledHook {
  event: string;
  path: Path;
  /** What carries the matcher, and goes when the hook does. Null in a group that holds other hooks too. */
  entryPath: Path | null;
  launch: Launch;
}

export function installedHooks(settings: unknown): InstalledHook[] {
  const events = valueAt(settings, ['hooks']);
  return Object.keys(isObject(events) ? events : {}).flatMap((event) =>
    listAt(events, [event]).flatMap((entry, index) => {
      const entryPath = ['hooks', event, index];
      const group = listAt(entry, ['hooks']).map((_, position) => [...entryPath, 'hooks', position]);
      return [entryPath, ...group].flatMap((path) => {
        const launch = parseHookCommand(
          valueAt(settings, [...path, 'command']) ?? valueAt(settings, [...path, 'bash']),
        );
        return launch ? [{ event, path, entryPath: group.length > 1 ? null : entryPath, launch }] : [];
      });
    }),
  );
}

const hooksIn = (text: string): InstalledHook[] => installedHooks(json.parse(text));

/** Last first, and looked up anew each time, as a removal moves what follows it. */
function removeHooks(draft: Draft, isUnwanted: (hook: InstalledHook, all: InstalledHook[]) => boolean): void {
  const hook = hooksIn(draft.text).findLast((candidate, _, all) => isUnwanted(candidate, all));
  if (!hook) return;
  removeValue(draft, hook.entryPath ?? hook.path);
  removeHooks(draft, isUnwanted);
}

const ADDED_VERSION = 'added version';

export function hooksPart({ file, events, shape, handler }: HookLayout): Part {
  return {
    name: 'hooks',
    file,

    add(draft, launch) {
      if (shape === 'flat' && valueAt(json.parse(draft.text), ['version']) === undefined) {
        setValue(draft, ['version'], 1);
        draft.found[ADDED_VERSION] = 'yes';
      }
      removeHooks(
        draft,
        (hook, all) => !(hook.event in events) || all.find(({ event }) => event === hook.event) !== hook,
      );
      for (const [event, matcher] of Object.entries(events)) {
        const wanted = handler(launch, event, /^sessionEnd$/i.test(event) ? 3 : 5);
        const limit = matcher ? { matcher } : {};
        const old = hooksIn(draft.text).find((hook) => hook.event === event);
        if (!old) {
          appendValue(draft, ['hooks', event], { ...limit, ...(shape === 'flat' ? wanted : { hooks: [wanted] }) });
          continue;
        }
        // In place, since Codex knows a trusted hook by its position.
        for (const [key, value] of Object.entries(wanted)) setValue(draft, [...old.path, key], value);
        if (matcher && old.entryPath) setValue(draft, [...old.entryPath, 'matcher'], matcher);
      }
    },

    remove(draft) {
      removeHooks(draft, () => true);
      if (!draft.found[ADDED_VERSION]) return;
      // Hooks that were added since may depend on the version.
      const settings = json.parse(draft.text);
      const others = Object.values(valueAt(settings, ['hooks']) ?? {}).flat();
      if (others.length === 0 && valueAt(settings, ['version']) === 1) removeValue(draft, ['version']);
    },

    inspect(text) {
      const hooks = hooksIn(text);
      return {
        present: hooks.length > 0,
        missing: Object.keys(events).filter((name) => !hooks.some(({ event }) => event === name)),
        launches: hooks.map(({ launch }) => launch),
      };
    },
  };
}
