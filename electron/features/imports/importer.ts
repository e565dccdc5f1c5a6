import type { Format } from '../../../shared/events/history-events.ts';
import type { Role } from '../../../shared/events/message-part.ts';
import type { ConversationSummary, Status } from '../../../shared/events/progress.ts';
import type { Screen } from '../../guard/scan/sanitize.ts';
import type { Secrets } from '../../guard/secrets/secrets.ts';
import { Scrubber } from '../../histories/scrubber.ts';
import { transaction } from '../../store/database.ts';
import { ImportRows } from '../../store/import-rows.ts';
import type { Records } from '../../store/records.ts';

export interface Imported {
  id: string;
  format: Format;
  /** For a subagent, the id of the conversation that started it. */
  parent?: string;
  count: number;
  messages: { role: Role; text: string }[];
  warnings?: string[];
}

export interface ImportParts {
  records: Records;
  secrets: Secrets;
  screen: Screen;
  /** Names this import on its conversations, which are hidden until all are whole. */
  owner: string;
  /** Also returns each message's text, which makes memory grow with a log's length. */
  withMessages?: boolean;
  /** The start of a long log can be looked at. */
  onShown?(id: string): void;
}

/** The conversations that one file brings, until they are whole. */
export class Importer {
  readonly parts: ImportParts;
  readonly rows: ImportRows;
  readonly scrubber: Scrubber;
  readonly #statuses = new Map<string, Status>();

  constructor(parts: ImportParts) {
    this.parts = parts;
    this.rows = new ImportRows(parts.records.database);
    this.scrubber = new Scrubber(parts.secrets);
  }

  create(summary: Pick<ConversationSummary, 'title' | 'status' | 'parent' | 'importedFormat'>): string {
    const id = this.parts.records.create({ ...summary, kind: 'import', status: 'hidden', owner: this.parts.owner });
    this.#statuses.set(id, summary.status);
    return id;
  }

  /** Shows all that was created. Each of `sourced` takes the place, and the id, of an earlier import from its source. */
  reveal(sourced: { id: string; source?: string }[] = []): void {
    if (this.#statuses.size === 0) return;
    transaction(this.parts.records.database, () => {
      for (const [id, status] of this.#statuses) this.rows.release(id, status);
      for (const each of sourced) if (each.source) each.id = this.rows.settle(each.id, each.source);
    });
    this.#statuses.clear();
  }
}
