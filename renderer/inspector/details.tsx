import { Tabs } from 'radix-ui';
import { type ReactElement, type ReactNode, useCallback, useState } from 'react';
import type { Breakdown, Report } from '../../shared/api/analysis.ts';
import { ask } from '../state/api.ts';
import { type Question, useInspector } from '../state/inspector.ts';
import { FailedState } from '../ui/empty-state.tsx';
import { count, counted, percent } from '../ui/format.ts';
import { viewOf } from '../ui/inspector/steps.ts';
import type { Inspected } from '../ui/inspector/use-inspected.ts';
import { useKeys } from '../ui/inspector/use-keys.ts';
import type { Loaded } from '../ui/use-loaded.ts';
import { BreakdownPanel } from './breakdown.tsx';
import { CachePanel } from './cache.tsx';
import { CompactionPanel } from './compaction.tsx';
import { FindingsPanel, SeverityCounts } from './findings.tsx';
import { PagePanel } from './page.tsx';
import { useAnalysis } from './use-analysis.ts';

const LABELS: Record<Question, string> = {
  findings: 'Findings',
  window: 'Window: prompt',
  compaction: 'Compaction',
  cache: 'Cache',
  page: 'Page',
};

function glancesOf(report?: Report, breakdown?: Breakdown): Partial<Record<Question, ReactNode>> {
  const window = breakdown && `~${count(breakdown.tokens)} tokens`;
  if (!report) return { window };
  const { findings, compactions, cache } = report;
  const misses = cache.misses > 0 && `${count(cache.misses)} ${cache.misses === 1 ? 'miss' : 'misses'}`;
  return {
    window,
    findings: findings.length > 0 ? <SeverityCounts findings={findings} /> : 'None',
    compaction: compactions.length > 0 ? counted(compactions.length, 'time') : 'None',
    cache: cache.requests > 0 ? misses || `${percent(cache.cached, cache.input)} hit` : 'Not reported',
  };
}

export function Details({
  id,
  inspected,
  report,
}: {
  id: string;
  inspected: Inspected;
  report: Loaded<Report>;
}): ReactElement {
  const { step, version, events, isList } = inspected;
  const hasPages = events.some(({ type }) => type === 'setup');
  const questions = (Object.keys(LABELS) as Question[]).filter((question) => question !== 'page' || hasPages);
  const shown = useInspector(({ question }) => (questions.includes(question) ? question : 'findings'));
  const show = (question: Question): void => useInspector.setState({ question });
  useKeys(Object.fromEntries(questions.map((question, index) => [index + 1, () => show(question)])));
  const [before, setBefore] = useState<number>();
  const { upTo, until } = viewOf(id, step);
  const breakdown = useAnalysis(
    useCallback(() => ask('inspector.breakdown', { id, upTo, until, before }), [id, upTo, until, before]),
    version,
  );
  const glances = glancesOf(report.value, breakdown.value);

  function panelOf(question: Question): ReactNode {
    const error = question === 'window' ? breakdown.error : report.error;
    if (question === 'page') return <PagePanel id={id} inspected={inspected} />;
    if (error) return <FailedState title="This cannot be worked out">{error}</FailedState>;
    if (!report.value || !breakdown.value) return <p className="note">Reading…</p>;
    switch (question) {
      case 'findings':
        return <FindingsPanel id={id} inspected={inspected} findings={report.value.findings} />;
      case 'window':
        return (
          <BreakdownPanel
            breakdown={breakdown.value}
            step={step?.number}
            compactions={isList ? report.value.compactions : []}
            before={before}
            onBefore={setBefore}
          />
        );
      case 'compaction':
        return <CompactionPanel id={id} inspected={inspected} compactions={report.value.compactions} />;
      case 'cache':
        return <CachePanel id={id} cache={report.value.cache} />;
    }
  }
  return (
    <Tabs.Root asChild value={shown} onValueChange={(question) => show(question as Question)}>
      <section className="pane details" aria-label="Details">
        <Tabs.List className="questions" aria-label="Questions">
          {questions.map((question, index) => (
            <Tabs.Trigger key={question} value={question} aria-keyshortcuts={String(index + 1)}>
              <span className="question clip">{LABELS[question]}</span>
              <kbd aria-hidden>{index + 1}</kbd>
              {question !== 'page' && <span className="glance clip">{glances[question] ?? '…'}</span>}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {questions.map((question) => (
          <Tabs.Content key={question} value={question} className="scroll answer-panel">
            {question === shown && panelOf(question)}
          </Tabs.Content>
        ))}
      </section>
    </Tabs.Root>
  );
}
