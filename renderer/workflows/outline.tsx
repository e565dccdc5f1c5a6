import './workflows.css';
import type { ReactElement, ReactNode } from 'react';
import { describeGrant } from '../../shared/events/verdict.ts';
import { describeStep, describeWrite, type Workflow } from '../../shared/settings/workflow.ts';

export function WithSlots({ text }: { text: string }): ReactNode {
  const parts = [...text.split(/\{\{([^{}]+)\}\}/).entries()];
  return parts.map(([index, part]) => (index % 2 === 1 ? <var key={index}>{part}</var> : part));
}

const itemsOf = (texts: string[]): ReactElement[] =>
  [...texts.entries()].map(([index, text]) => (
    <li key={index}>
      <WithSlots text={text} />
    </li>
  ));

export function Steps({ workflow }: { workflow: Workflow }): ReactElement {
  return (
    <section className="workflow-part" aria-label="Steps">
      <h3>Steps</h3>
      <ol className="workflow-steps">{itemsOf(workflow.steps.map(describeStep))}</ol>
    </section>
  );
}

export function Grants({ workflow: { grants, writes, isGranted } }: { workflow: Workflow }): ReactElement {
  const lines = [...grants.map(describeGrant), ...writes.map(describeWrite)];
  return (
    <section className="workflow-part" aria-label="Grants">
      <h3>{isGranted ? 'Without a question, a run may' : 'With its grants, a run could'}</h3>
      <ul className="workflow-grants">{itemsOf(lines.length > 0 ? lines : ['read public pages'])}</ul>
      <small className="muted">Any other write asks, or stops the run.</small>
    </section>
  );
}
