import { EndStatus, isEvent } from '../../../shared/events/events.ts';
import type { ConversationSummary } from '../../../shared/events/progress.ts';
import { allMessagesOf } from '../../context/sheet.ts';
import { spokenText } from '../../context/sheet-row.ts';
import type { Archive } from '../../store/export-conversation.ts';
import { asTitle } from '../../store/title.ts';
import type { Imported, Importer } from './importer.ts';
import { EVENTS_AT_ONCE } from './mirror.ts';

/** An exported task comes back as an import, which never runs, so its grants and open questions are only a record. */
export function importArchive(importer: Importer, archive: Archive, parent?: ConversationSummary['parent']): Imported {
  const { title, status, events, blobs, children } = archive;
  const { records } = importer.parts;
  const head = events.slice(0, 1).find(isEvent('history'));
  const id = importer.create({
    title: asTitle(title),
    parent,
    importedFormat: head?.format,
    status: EndStatus.safeParse(status).data ?? 'stopped',
  });
  for (let at = 0; at < events.length; at += EVENTS_AT_ONCE) records.insert(id, events.slice(at, at + EVENTS_AT_ONCE));
  records.blobs(id).insertAll(blobs);
  for (const child of children) importArchive(importer, child, { conversation: id, call: child.parent?.call ?? '' });
  const messages = allMessagesOf(events).map((message) => ({ role: message.role, text: spokenText(message) }));
  return { id, format: 'chaperone', count: messages.length, messages, warnings: head?.warnings };
}
