import { CircleX, Plus, Scale } from 'lucide-react';
import { type ReactElement, useCallback, useMemo, useState } from 'react';
import { ANY } from '../../../shared/settings/policy.ts';
import { formOf, readForm } from '../../../shared/settings/typed-policy.ts';
import { ask } from '../../state/api.ts';
import { draftPolicy, usePolicyStudio } from '../../state/policies.ts';
import { useSettings } from '../../state/settings.ts';
import { Button } from '../../ui/button.tsx';
import { DraftButtons } from '../../ui/draft-buttons.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { ROWS } from '../../ui/focus.ts';
import { Notice } from '../../ui/notice.tsx';
import { Divider, Pane, Panes } from '../../ui/panes.tsx';
import { DecisionChip, describePolicy } from '../../ui/policy-words.tsx';
import { StudioRow, unusedName } from '../studio-row.tsx';
import { useLatest } from '../use-latest.ts';
import { PolicyBacktestPane } from './policy-backtest.tsx';
import { PolicyEditor } from './policy-form.tsx';

export function PoliciesView(): ReactElement {
  const saved = useSettings(({ overview }) => overview?.settings.policies);
  const { draft, selected } = usePolicyStudio();
  const [keptBoth, setKeptBoth] = useState<string[]>([]);
  const forms = useMemo(() => draft?.forms ?? saved?.map(formOf) ?? [], [draft, saved]);
  const stored = draft?.basedOn ?? saved;
  // A policy that was not touched goes back as it is, even if the form would no longer take it.
  const read = useMemo(
    () =>
      forms.map((form): ReturnType<typeof readForm> => {
        const policy = stored?.find((other) => JSON.stringify(formOf(other)) === JSON.stringify(form));
        return policy ? { policy } : readForm(form, forms);
      }),
    [forms, stored],
  );
  const { value: reviews } = useLatest(
    useCallback(async () => {
      const policies = read.flatMap(({ policy }) => policy ?? []);
      const found = await ask('policies.review', { policies });
      return new Map(policies.map(({ id }, index) => [id, found[index]]));
    }, [read]),
  );
  const rows = forms.map((form, index) => {
    const { policy, fault } = read[index] ?? {};
    const review = policy && reviews?.get(policy.id);
    const isStored = policy && stored?.includes(policy);
    const never = review?.fault && `This can never apply. ${review.fault}`;
    return { form, policy, review, fault: fault ?? never, blocks: Boolean(fault ?? (never && !isStored)) };
  });
  const valid = read.every(({ policy }) => policy) ? read.flatMap(({ policy }) => policy ?? []) : undefined;
  const row = rows[selected];
  const save = async (): Promise<void> => {
    if (!valid || !draft) return;
    const answer = await ask('policies.save', { policies: valid, basedOn: draft.basedOn });
    useSettings.setState({ overview: answer.overview });
    usePolicyStudio.setState({ draft: undefined });
    setKeptBoth(answer.keptBoth);
  };
  const add = (): void => {
    const id = unusedName('Policy', forms);
    draftPolicy({ id, decision: 'ask', tool: ANY, source: '', destination: ANY, examples: [] });
  };

  return (
    <>
      <header className="pane-bar">
        <Button icon={Plus} onClick={add}>
          New policy
        </Button>
        <span className="grow clip muted">
          Deny beats ask, and ask beats allow. No policy lifts what the gate refuses outright.
        </span>
        <DraftButtons
          draft={draft}
          canSave={!rows.some(({ blocks }) => blocks)}
          onSave={save}
          onChange={(other) => usePolicyStudio.setState({ draft: other, selected: 0 })}
        />
      </header>
      {keptBoth.length > 0 && !draft && (
        <Notice tone="warning" className="banner">
          Another window had saved its own {keptBoth.map((id) => `“${id}”`).join(', ')}. Both are kept, and yours has a
          number after its name.
        </Notice>
      )}
      {forms.length === 0 && !draft ? (
        <EmptyState icon={Scale} title="No standing policies">
          A policy answers for you in every task: allow, ask or deny, by tool, kind of write, destination and the
          private data seen.
        </EmptyState>
      ) : (
        <Panes id="policies">
          <Pane id="list" defaultSize="26%" minSize={200}>
            <section className="pane" aria-label="Policies">
              <div className="scroll" {...ROWS}>
                {[...rows.entries()].map(([index, { form, policy, fault }]) => (
                  <StudioRow
                    key={index}
                    isSelected={index === selected}
                    summary={fault ?? (policy && describePolicy(policy))}
                    onSelect={() => usePolicyStudio.setState({ selected: index })}
                  >
                    <DecisionChip decision={form.decision} />
                    <span className="clip">{form.id}</span>
                    {fault && <CircleX size={14} color="var(--danger)" role="img" aria-label="Has a fault" />}
                  </StudioRow>
                ))}
              </div>
            </section>
          </Pane>
          <Divider />
          <Pane id="form" defaultSize="48%" minSize={360}>
            {row && <PolicyEditor key={selected} index={selected} {...row} />}
          </Pane>
          <Divider />
          <Pane id="backtest" defaultSize="26%" minSize={220}>
            <PolicyBacktestPane policies={valid} />
          </Pane>
        </Panes>
      )}
    </>
  );
}
