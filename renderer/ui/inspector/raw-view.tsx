import { Unplug } from 'lucide-react';
import { type ReactElement, useCallback, useState } from 'react';
import { ask } from '../../state/api.ts';
import type { Step } from '../../state/story.ts';
import { EmptyState, FailedState } from '../empty-state.tsx';
import { Checkbox } from '../field.tsx';
import { count } from '../format.ts';
import { Scroller } from '../scroller.tsx';
import { useLoaded } from '../use-loaded.ts';
import { indented } from './indented.ts';
import { LongText } from './long-text.tsx';

/** The request's body as it went on the wire. */
export function RawView({ id, step: { request, reply } }: { id: string; step: Step }): ReactElement {
  const blob = request?.body;
  const load = useCallback(async () => blob && ask('inspector.blob', { id, blob, as: 'utf8' }), [id, blob]);
  const { value: body = '', error } = useLoaded(load);
  const [isIndented, setIndented] = useState(false);
  if (!request) {
    return (
      <EmptyState icon={Unplug} title="No request of ours">
        An MCP client or an ACP agent talks to its own model, and a replay has none. Messages shows the calls and their
        results.
      </EmptyState>
    );
  }
  if (error) {
    return <FailedState title="This request cannot be shown">{error}</FailedState>;
  }
  return (
    <>
      <div className="totals row">
        <code className="grow clip muted">POST {request.url}</code>
        <span className="number">{count(new Blob([body]).size)} bytes</span>
        <Checkbox label="Indent" checked={isIndented} onChange={({ target }) => setIndented(target.checked)} />
      </div>
      <Scroller className="raw stack">
        {reply?.fault && <p className="muted">{reply.fault}</p>}
        {reply?.raw !== undefined && (
          <section aria-label="Raw reply">
            <h3>The reply as the model wrote it</h3>
            <pre>{reply.raw || '(empty)'}</pre>
          </section>
        )}
        <section aria-label="Request body">
          {reply?.raw !== undefined && <h3>The request</h3>}
          <LongText text={isIndented ? indented(body) : body} />
        </section>
      </Scroller>
    </>
  );
}
