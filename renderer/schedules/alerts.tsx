import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { ScheduleOverview } from '../../shared/api/schedules.ts';
import type { ScheduleResult } from '../../shared/settings/schedule.ts';
import { ask } from '../state/api.ts';
import { showConversation, usePlace } from '../state/place.ts';
import { showSchedules, useSchedules } from '../state/schedules.ts';
import { raise } from '../state/system-notification.ts';
import { attempt } from '../state/toast.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { describeTally, isOver, scheduleOf, tallyOf } from './words.ts';

interface Alert {
  key: string;
  title: string;
  body: string;
  tone: 'muted' | 'warning';
  /** The conversation that has a question, or the list that has news. */
  about: { conversation: string } | 'results' | 'digests';
}

function alertsIn(overview: ScheduleOverview): Alert[] {
  const { results, digests, digestPlan } = overview;
  const nameOf = (result: ScheduleResult): string =>
    (result.title ?? scheduleOf(overview, result)?.text ?? '').replace(/\s+/g, ' ').replace(/(?<=^.{50}).+/u, '…');
  const alerts = results.flatMap((result): Alert[] => {
    const { question, conversation } = result;
    if (!question || !conversation) return [];
    const until = new Date(question.until).toLocaleTimeString([], { timeStyle: 'short' });
    const body = `Denied at ${until} unless you answer: ${nameOf(result)}`;
    const key = `question ${conversation} ${question.seq}`;
    return [{ key, title: 'A scheduled task needs you', body, tone: 'warning', about: { conversation } }];
  });
  const wentWell = ({ status, denials }: ScheduleResult): boolean => status === 'done' && denials === 0;
  // What went well waits for the digest, if there is one.
  const news = results.filter((result) => !result.isSeen && isOver(result) && !(digestPlan && wentWell(result)));
  if (news.length > 0) {
    const [key, body] = [`results ${news.map(({ id }) => id)}`, describeTally(tallyOf(news))];
    alerts.push({
      key,
      title: 'Scheduled tasks',
      body,
      tone: news.every(wentWell) ? 'muted' : 'warning',
      about: 'results',
    });
  }
  const [digest] = digests;
  if (digest && !digest.isSeen) {
    const body = digest.lines.map(({ tally, latest }) => `${describeTally(tally)}: ${nameOf(latest)}`);
    alerts.push({
      key: `digest ${digest.id}`,
      title: 'Daily digest',
      body: body.slice(0, 3).join('\n'),
      tone: 'muted',
      about: 'digests',
    });
  }
  return alerts;
}

const show = ({ about }: Alert): void =>
  typeof about === 'string' ? showSchedules(about) : showConversation(about.conversation);

const notified = new Map<string, Notification>();

/** Keeps one system notification open for each alert. */
function notify(alerts: Alert[]): void {
  for (const [key, notification] of notified) {
    if (alerts.some((alert) => alert.key === key)) continue;
    notification.close();
    notified.delete(key);
  }
  for (const alert of alerts.filter(({ key }) => !notified.has(key))) {
    const notification = raise(alert.title, { body: alert.body, tag: alert.key }, () => show(alert));
    if (notification) notified.set(alert.key, notification);
  }
}

export function ScheduleAlerts(): ReactNode {
  const { overview, tab } = useSchedules();
  const { view, conversation } = usePlace();
  useEffect(() => overview && notify(alertsIn(overview)), [overview]);
  const isInView = ({ about }: Alert): boolean =>
    typeof about === 'string'
      ? view === 'schedules' && tab === about
      : view === 'tasks' && conversation === about.conversation;
  const alerts = (overview ? alertsIn(overview) : []).filter((alert) => !isInView(alert));
  if (alerts.length === 0) return null;
  return (
    <section className="schedule-alerts" aria-label="Notifications">
      {alerts.map((alert) => {
        const { key, title, body, tone, about } = alert;
        const actions = (
          <>
            <Button onClick={() => show(alert)}>{typeof about === 'string' ? 'Show' : 'Review'}</Button>
            {typeof about === 'string' && (
              <IconButton icon={X} label={`Dismiss: ${title}`} onClick={() => attempt(ask('schedules.seen', about))} />
            )}
          </>
        );
        return (
          <Notice key={key} tone={tone} className="banner" action={<span className="row">{actions}</span>}>
            <strong>{title}</strong> {body}
          </Notice>
        );
      })}
    </section>
  );
}
