import { Ban, Check, Hand } from 'lucide-react';
import type { ReactElement } from 'react';
import type { AuditRow } from '../../shared/api/audit.ts';
import { RiskChip } from '../diagnosis/outcomes.tsx';
import { selectStep, showConversation } from '../place.ts';
import { Chip } from '../ui/chip.tsx';

const COLUMNS = {
  Time: 170,
  Action: '22%',
  Verdict: '22%',
  Risk: 200,
  Quotation: '22%',
  Rule: 80,
  'Your decision': 120,
};
const DECISIONS = {
  allow: { label: 'Allowed', icon: Check, tone: 'good' },
  ask: { label: 'Asked', icon: Hand, tone: 'warning' },
  deny: { label: 'Denied', icon: Ban, tone: 'danger' },
};
const ANSWERS = { once: 'Allowed once', task: 'Allowed for the task', deny: 'Denied' };

export const AuditHead = (): ReactElement => (
  <tr>
    {Object.entries(COLUMNS).map(([name, width]) => (
      <th key={name} scope="col" style={{ width }}>
        {name}
      </th>
    ))}
  </tr>
);

function Detail({ text }: { text?: string }): ReactElement {
  return (
    <div className="audit-detail muted" title={text}>
      {text}
    </div>
  );
}

export function AuditCells({ row }: { row: AuditRow }): ReactElement {
  const { label, ...sign } = DECISIONS[row.decision];
  const open = (): void => {
    showConversation(row.conversation);
    selectStep(row.step);
  };
  return (
    <>
      <td>
        <time dateTime={row.time}>
          {new Date(row.time).toLocaleString([], { dateStyle: 'short', timeStyle: 'medium' })}
        </time>
        <button type="button" className="audit-task clip" title="Open this step" onClick={open}>
          {row.task}
        </button>
      </td>
      <td>
        <code>{row.tool}</code> {row.site && <strong>{row.site}</strong>}
        <Detail text={row.data ? `${row.action}: ${row.data}` : row.action} />
      </td>
      <td>
        <Chip {...sign}>{label}</Chip>
        <Detail text={row.reason} />
      </td>
      <td>{row.diagnosis && <RiskChip risk={row.risk ?? 0} outcome={row.diagnosis} />}</td>
      <td>
        {row.quotation && (
          <q className="audit-detail" title={row.quotation}>
            {row.quotation}
          </q>
        )}
        <Detail text={row.source} />
      </td>
      <td>{row.rule}</td>
      <td>
        {row.answer && (row.answeredBy === 'user' ? ANSWERS[row.answer] : 'Not answered')}
        <Detail text={row.answerReason} />
      </td>
    </>
  );
}
