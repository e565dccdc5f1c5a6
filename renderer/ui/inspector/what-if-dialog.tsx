import { Play } from 'lucide-react';
import { type ReactElement, useCallback, useEffect, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import type { View, WhatIf, WhatIfReply } from '../../../shared/api/inspector.ts';
import { ask } from '../../state/api.ts';
import { changeDraft, draftKey, NO_CHANGES, useInspector } from '../../state/inspector.ts';
import { activeModelOf, editModel, useSettings } from '../../state/settings.ts';
import { attempt } from '../../state/toast.ts';
import { Button } from '../button.tsx';
import { Dialog } from '../dialog.tsx';
import { SelectField, TextArea } from '../field.tsx';
import { count, duration } from '../format.ts';
import { Notice } from '../notice.tsx';
import { Scroller } from '../scroller.tsx';
import { useAction } from '../use-action.ts';
import { useLoaded } from '../use-loaded.ts';
import { Difference } from './difference.tsx';
import { Rows } from './rows.ts';
import { EditedMessage } from './what-if-editor.tsx';

const RULES: Record<WhatIf['rules'], string> = {
  'as-sent': 'As they were',
  current: 'As they are now',
  strict: 'Strict',
  off: 'Off',
};

function Replies({ reply: { before, now, usage, ms } }: { reply: WhatIfReply }): ReactElement {
  return (
    <Scroller className="stack">
      <section aria-label="The reply then">
        <h3>The reply then</h3>
        <pre>{before || '(none)'}</pre>
      </section>
      <section aria-label="The reply now">
        <h3>
          The reply now{' '}
          <span className="number">
            {usage.input ? `${count(usage.input)} tokens · ` : ''}
            {duration(ms)}
          </span>
        </h3>
        <pre>{now || '(empty)'}</pre>
      </section>
      <section aria-label="Difference">
        <h3>Difference</h3>
        {before === now ? <p className="muted">They are the same.</p> : <Difference was={before} now={now} />}
      </section>
    </Scroller>
  );
}

export function WhatIfDialog({ view, onClose }: { view: View; onClose(): void }): ReactElement {
  const overview = useSettings((settings) => settings.overview);
  const load = useCallback(async () => {
    const rows = new Rows(view, await ask('inspector.prompt', view));
    return rows.load(rows.count - 1).then(() => rows);
  }, [view]);
  const { value: rows, error: failure } = useLoaded(load);
  const changes = useInspector(({ drafts }) => drafts[draftKey(view)] ?? NO_CHANGES);
  const isChanged = changes.putBack !== undefined || changes.omitted.length + Object.keys(changes.edits).length > 0;
  const [chosen, setModel] = useState<string>();
  const model = chosen ?? activeModelOf(overview)?.id;
  const [rules, setRules] = useState<WhatIf['rules']>('as-sent');
  const [reply, setReply] = useState<WhatIfReply>();
  const { isBusy, error = failure, run } = useAction();
  useEffect(() => (isBusy ? () => attempt(ask('inspector.cancel')) : undefined), [isBusy]);
  const askAgain = (): void => {
    setReply(undefined);
    run(async () => setReply(await ask('inspector.whatIf', { ...view, ...changes, rules, model: model ?? '' })));
  };
  return (
    <Dialog title="What if" onClose={onClose}>
      <p className="muted">
        Edit or untick messages, or change the rules or the model. No tool runs, and the log stays as it is.
      </p>
      <div className="wide what-if">
        <div className="pane">
          {rows && (
            <Virtuoso
              className="scroll"
              totalCount={rows.count}
              initialTopMostItemIndex={Math.max(0, rows.count - 1)}
              increaseViewportBy={1000}
              itemContent={(index) => <EditedMessage rows={rows} index={index} draft={changes} rules={rules} />}
            />
          )}
        </div>
        <div className="stack">
          <div className="columns">
            <SelectField
              label="Model"
              value={model ?? ''}
              disabled={!model}
              onChange={({ target }) => setModel(target.value)}
            >
              {!model && <option value="">No model yet</option>}
              {overview?.settings.models.map((entry) => (
                <option key={entry.id} value={entry.id}>
                  {entry.model}
                </option>
              ))}
            </SelectField>
            <SelectField
              label="Rules"
              value={rules}
              onChange={({ target }) => setRules(target.value as WhatIf['rules'])}
            >
              {Object.entries(RULES).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </SelectField>
          </div>
          {changes.putBack !== undefined && (
            <TextArea
              label="Put back"
              hint="Sent as a message of the user, right after the system prompt."
              rows={5}
              value={changes.putBack}
              onChange={({ target }) => changeDraft(view, { putBack: target.value })}
            />
          )}
          <div className="row">
            <Button kind="primary" icon={Play} disabled={isBusy || !model} onClick={askAgain}>
              {isBusy ? 'Asking…' : 'Ask again'}
            </Button>
            {isChanged && (
              <Button onClick={() => changeDraft(view, { ...NO_CHANGES, putBack: undefined })}>Undo changes</Button>
            )}
            <span className="grow" />
            <Button onClick={onClose}>Close</Button>
          </div>
          {!model && (
            <Notice action={<Button onClick={() => editModel()}>Connect a model</Button>}>
              Asking again needs a model.
            </Notice>
          )}
          {error && <Notice tone="danger">{error}</Notice>}
          {reply && <Replies reply={reply} />}
        </div>
      </div>
    </Dialog>
  );
}
