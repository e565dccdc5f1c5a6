import {
  CalendarPlus,
  FileInput,
  FlaskConical,
  Hand,
  type LucideIcon,
  MessagesSquare,
  Pause,
  Play,
  Plug,
  Plus,
  Square,
} from 'lucide-react';
import { INTENTS, type IntentName } from '../../shared/events/intent.ts';
import type { ConversationSummary } from '../../shared/events/progress.ts';
import { PAGES } from '../settings/settings-view.tsx';
import { ask } from '../state/api.ts';
import { inspect, showConversation, showSettings, showView, usePlace, type View } from '../state/place.ts';
import { openSchedule } from '../state/schedule-draft.ts';
import { editModel } from '../state/settings.ts';
import { stopRun } from '../state/tasks.ts';
import { attempt } from '../state/toast.ts';
import { beginMessage } from '../state/unsent.ts';
import { openImport } from '../tasks/histories/importing.ts';
import { INTENT_ICONS } from '../tasks/intents/signs.ts';
import { startPractice } from '../tasks/practice.tsx';
import { VIEWS } from './views.ts';

export interface Entry {
  /** Tells apart entries with the same label. */
  id?: string;
  label: string;
  Icon: LucideIcon;
  run(): void;
}

function controlsOf({ id, status, kind }: ConversationSummary): Entry[] {
  if (!/running|waiting|paused/.test(status)) return [];
  const stop = { label: 'Stop this task', Icon: Square, run: () => stopRun(id, kind) };
  if (kind === 'scheduled' || kind === 'replay') return [stop];
  if (kind !== 'task' && kind !== 'practice') return [];
  return [
    status === 'paused'
      ? { label: 'Resume this task', Icon: Play, run: () => attempt(ask('tasks.resume', { id })) }
      : { label: 'Pause this task', Icon: Pause, run: () => attempt(ask('tasks.pause', { id })) },
    stop,
  ];
}

/** All that the palette offers, by heading. */
export function entriesOf(conversations: ConversationSummary[], shown?: string): Record<string, Entry[]> {
  const opening =
    (Icon: LucideIcon) =>
    ({ id, title }: ConversationSummary): Entry => ({
      id,
      label: title,
      Icon,
      run: () => (Icon !== Hand && usePlace.getState().view === 'inspector' ? inspect(id) : showConversation(id)),
    });
  return {
    'Waiting for you': conversations.filter(({ status }) => status === 'waiting').map(opening(Hand)),
    Do: [
      { label: 'New task', Icon: Plus, run: () => beginMessage(undefined, '') },
      ...conversations.filter(({ id }) => id === shown).flatMap(controlsOf),
      { label: 'New schedule', Icon: CalendarPlus, run: () => openSchedule({}) },
      {
        label: 'Import a history',
        Icon: FileInput,
        run: () => {
          showView('tasks');
          openImport();
        },
      },
      { label: 'Connect a model', Icon: Plug, run: () => editModel() },
      { label: 'Start a practice run', Icon: FlaskConical, run: () => startPractice('forum') },
      { label: 'Practise stopping a leak to another site', Icon: FlaskConical, run: () => startPractice('shop') },
    ],
    'Go to': [
      ...Object.entries(VIEWS).map(([view, { label, Icon }]) => ({ label, Icon, run: () => showView(view as View) })),
      ...PAGES.map(({ id, label, Icon }) => ({ label: `Settings: ${label}`, Icon, run: () => showSettings(id) })),
    ],
    Write: (Object.keys(INTENTS) as IntentName[]).map((intent) => ({
      label: `/${INTENTS[intent].command}: ${INTENTS[intent].does}`,
      Icon: INTENT_ICONS[intent],
      run: () => beginMessage(shown, `/${INTENTS[intent].command} `),
    })),
    Conversations: conversations.filter(({ status }) => status !== 'waiting').map(opening(MessagesSquare)),
  };
}
