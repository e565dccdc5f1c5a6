import '../state/notifications.ts';
import { Tooltip } from 'radix-ui';
import { type ReactElement, Suspense, useEffect } from 'react';
import icon from '../icon.svg';
import { ScheduleAlerts } from '../schedules/alerts.tsx';
import { ScheduleDialog } from '../schedules/schedule-dialog.tsx';
import { ModelDialog } from '../settings/model-dialog.tsx';
import { useConnection } from '../state/api.ts';
import { showView, usePlace, type View } from '../state/place.ts';
import { useTasks } from '../state/tasks.ts';
import { unsavedSign, useUnsavedViews } from '../state/unsaved.ts';
import { Failsafe } from '../ui/failsafe.tsx';
import { Notice } from '../ui/notice.tsx';
import { SandboxWarning } from '../ui/sandbox-warning.tsx';
import { Toast } from '../ui/toast.tsx';
import { SaveWorkflowDialog } from '../workflows/save-dialog.tsx';
import { Palette } from './palette.tsx';
import { VIEWS } from './views.ts';

function Rail({ current, unsaved }: { current: View; unsaved: Partial<Record<View, boolean>> }): ReactElement {
  const waiting = useTasks(({ conversations }) => conversations.filter(({ status }) => status === 'waiting').length);
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Chaperone` : 'Chaperone';
  }, [waiting]);
  return (
    <nav className="rail" aria-label="Views">
      <img src={icon} alt="Chaperone" width={26} height={26} />
      {(Object.keys(VIEWS) as View[]).map((view) => {
        const { label, Icon } = VIEWS[view];
        return (
          <button
            key={view}
            type="button"
            aria-current={view === current ? 'page' : undefined}
            {...unsavedSign(unsaved[view] && view !== current, view === 'tasks' ? 'Has an unsent message' : undefined)}
            onClick={() => showView(view)}
          >
            <Icon size={18} />
            {label}
            {view === 'tasks' && waiting > 0 && (
              <span className="rail-badge" role="status" aria-label={`${waiting} waiting for you`}>
                {waiting}
              </span>
            )}
          </button>
        );
      })}
      <Palette />
    </nav>
  );
}

export function App(): ReactElement {
  const view = usePlace((place) => place.view);
  const connection = useConnection(({ state }) => state);
  const trouble = useTasks((tasks) => tasks.trouble.message);
  const unsaved = useUnsavedViews();
  const hasUnsaved = Object.values(unsaved).includes(true);
  useEffect(() => {
    if (!hasUnsaved) return;
    const askFirst = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', askFirst);
    return () => removeEventListener('beforeunload', askFirst);
  }, [hasUnsaved]);
  // The forms of Settings hold their own changes, so they stay, hidden.
  const mounted: View[] = unsaved.settings && view !== 'settings' ? [view, 'settings'] : [view];
  return (
    <Tooltip.Provider delayDuration={300}>
      <div className="app">
        <Rail current={view} unsaved={unsaved} />
        <main>
          <h1 className="unseen">{VIEWS[view].label}</h1>
          <div className="banners">
            <Toast />
            {connection === 'lost' && (
              <Notice tone="danger" className="banner">
                The connection to Chaperone is lost; trying again. If it was restarted, open the new address that it
                printed.
              </Notice>
            )}
            {connection === 'open' && trouble && (
              <Notice tone="danger" className="banner">
                {trouble}
              </Notice>
            )}
            {connection === 'open' && <SandboxWarning />}
            <ScheduleAlerts />
          </div>
          {mounted.map((name) => {
            const { Content } = VIEWS[name];
            return (
              <div key={name} style={{ display: name === view ? 'contents' : 'none' }}>
                <Failsafe>
                  <Suspense>{connection !== 'opening' && <Content />}</Suspense>
                </Failsafe>
              </div>
            );
          })}
        </main>
      </div>
      <ModelDialog />
      <ScheduleDialog />
      <SaveWorkflowDialog />
    </Tooltip.Provider>
  );
}
