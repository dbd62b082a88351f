import type { HostName } from './hosts.ts';
import type { Happening } from './transcript.ts';

/** What a hook is called for. `renewed` is a start after the context was compacted or cleared. */
export type Moment = 'start' | 'renewed' | 'subagent' | 'prompt' | 'tool' | 'stop' | 'compacting' | 'end';

/** A hook's input, whichever host sent it. */
export interface HookEvent {
  host: HostName;
  moment: Moment;
  session: string;
  /** The subagent that it happens in, which has a context of its own. */
  agent: string | null;
  folder: string;
  transcript: string | null;
  happenings: Happening[];
  /** The same if one event is delivered twice. */
  key: string;
  /** Whether the host passes context from this event on to its model. */
  isHeard: boolean;
  /** The host's way to hand it that context. */
  reply(context: string): object;
}
