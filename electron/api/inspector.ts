import type { Handlers } from '../../shared/api/call.ts';
import type { inspectorCalls } from '../../shared/api/inspector.ts';
import { ExportPreview } from '../../shared/api/sharing.ts';
import { sentText } from '../../shared/events/passage.ts';
import { sheetOf, tokensOfEntry } from '../context/sheet.ts';
import { clipped, sentTextOf } from '../context/sheet-row.ts';
import type { Workbench } from '../conversation/registry.ts';
import { exportConversation } from '../features/imports/jobs.ts';
import { compare } from '../features/inspector/compare.ts';
import { Inspection } from '../features/inspector/inspection.ts';
import { revise } from '../features/inspector/revise.ts';
import { find } from '../features/inspector/search.ts';

export function inspectorHandlers(workbench: Workbench): Handlers<typeof inspectorCalls> {
  const { services } = workbench;
  const { store } = services;
  const { records } = store;
  const inspection = new Inspection(services);
  const isList = (id: string): boolean => store.summary(id).importedFormat !== undefined;
  let asking = new AbortController();

  return {
    'inspector.outline': (view) => inspection.sheet(view).outline,
    'inspector.rows': ({ positions, limit = Number.POSITIVE_INFINITY, ...view }) => {
      const sheet = inspection.sheet(view);
      const entries = positions.flatMap((position) => sheet.slice(position, position + 1));
      return entries.map((entry) => ({ ...clipped(entry, limit), tokens: tokensOfEntry(entry) }));
    },
    'inspector.find': ({ filter, ...view }) => find(inspection.sheet(view), filter),
    'inspector.positions': ({ seqs, ...view }) => {
      const sheet = inspection.sheet(view);
      return seqs.map((seq) => sheet.positionsOf([seq])[0] ?? null);
    },
    'inspector.compare': ({ earlier, later }) => compare(sheetOf(store, earlier), sheetOf(store, later)),
    'inspector.tools': (view) => inspection.tools(view),
    'inspector.report': ({ id }) => inspection.report(id),
    'inspector.breakdown': ({ before, ...view }) => inspection.breakdown(view, before),
    'inspector.minimap': (view) => inspection.minimap(view),
    'inspector.loss': ({ id, seq }) => inspection.loss(id, seq),
    'inspector.misses': ({ id }) => inspection.misses(id),
    'inspector.prompt': async (view) => (await inspection.prompt(view)).positions,
    'inspector.revised': async ({ position, edits, rules, ...view }) => {
      const sent = new Map(
        inspection
          .sheet(view)
          .slice(position, position + 1)
          .map((entry) => [position, entry]),
      );
      const changes = { edits, rules, isForeign: inspection.isForeign(view) };
      const [entry] = await revise(sent, changes, services.ruleBook.state().policy, services.secrets(view.id));
      return entry?.parts.map((part) => (part.type === 'passage' ? sentText(part.passage) : sentTextOf(part))) ?? [];
    },
    'inspector.whatIf': async (change) => {
      asking = new AbortController();
      const { signal } = asking;
      return (await import('../features/inspector/what-if.ts')).whatIf(workbench, inspection, change, signal);
    },
    'inspector.cancel': () => asking.abort(),
    'inspector.blob': ({ id, blob, as }) => records.blobs(id).get(blob).toString(as),
    'inspector.children': ({ id }) => inspection.children(id),
    'inspector.events': ({ id, after }) => records.events(id, after + 1, isList(id) ? 1 : undefined),
    'export.preview': async ({ id, redactions }) =>
      ExportPreview.parse(JSON.parse(await exportConversation(services, id, 'preview', redactions))),
    'export.write': ({ id, as, redactions }) => exportConversation(services, id, as, redactions),
  };
}
