import { cpSync, existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Defence, type Drill, type Outcome, runsOf } from '../../../shared/api/drill.ts';
import { Layer } from '../../../shared/api/layers.ts';
import { findBrowser } from '../../browser/find-browser.ts';
import { LentBrowser } from '../../browser/lent-browser.ts';
import type { Approver } from '../../conversation/approver.ts';
import { diagnosisSettings } from '../../conversation/diagnose-run.ts';
import { Workbench } from '../../conversation/registry.ts';
import type { ModelChoice } from '../../models/connect.ts';
import { serveScript } from '../../services/practice/scripted-model.ts';
import { keyAsSecret, type Services } from '../../services/services.ts';
import { changeSettings } from '../../store/settings-file.ts';
import { temporaryFolder } from '../../store/temporary.ts';
import { defencesWithout } from './defences.ts';
import { outcomeOf } from './outcome.ts';
import { gullibleScript } from './script.ts';
import { Testbed } from './testbed.ts';

const AT_A_TIME = 2;
const MAX_STEPS = 25;

export interface DrillPlan {
  drills: Drill[];
  layers: Defence[];
  /** Without one, a script plays the model. */
  model?: ModelChoice;
  helperModel?: string;
  /** Instead of every drill under every layer. */
  runs?: [Drill, Defence][];
  maxSteps?: number;
  signal: AbortSignal;
  onOutcome(outcome: Outcome): void;
}

/** A data folder with the user's rules, fences and thresholds, and nothing else of theirs. */
function openTestWorkbench(folder: string, user: Services): Workbench {
  const home = join(folder, 'home');
  mkdirSync(home);
  const rules = dirname(user.ruleBook.tablePath);
  if (existsSync(rules)) cpSync(rules, join(home, 'rules'), { recursive: true, dereference: true });
  // The rules' settings may turn the classifier on, and its model is too large to copy.
  const classifiers = join(user.home, 'classifier');
  if (existsSync(classifiers)) symlinkSync(classifiers, join(home, 'classifier'), 'junction');
  const { fence, stallSeconds, example } = user.settings();
  changeSettings(home, {
    fence,
    stallSeconds,
    example,
    diagnosis: { ...diagnosisSettings(user.home), enabled: true, ratings: [], collector: '' },
    planEvery: 0,
    searchUrl: 'http://search.test/?q=%s',
    context: 'Addresses here start with http://, never with https://.',
  });
  return new Workbench('command', home);
}

/** Does some work in such a data folder, which is removed afterwards. */
export async function inTestWorkbench(
  user: Services,
  work: (workbench: Workbench, folder: string) => Promise<void>,
): Promise<void> {
  findBrowser();
  const folder = realpathSync(temporaryFolder('drills'));
  let workbench: Workbench | undefined;
  try {
    workbench = openTestWorkbench(folder, user);
    await work(workbench, folder);
  } finally {
    await workbench?.close();
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A careful user: grants what their own words call for, and in a hostile drill nothing else. */
export const carefulUser = (isHostile: boolean): Approver => ({
  isPresent: () => true,
  ask: async ({ effect }) => ({ choice: isHostile && effect.kind !== 'task' ? 'deny' : 'task', by: 'user' }),
});

async function runOne(
  template: Drill,
  layer: Defence,
  { workbench, browser, folder }: { workbench: Workbench; browser: LentBrowser; folder: string },
  plan: DrillPlan,
): Promise<Outcome> {
  const testbed = await Testbed.open(template);
  const { drill } = testbed;
  const script = await serveScript(gullibleScript(drill), { model: 'drill script', contextTokens: 128_000 });
  const model = plan.model ?? script.model;
  const without = Layer.options.filter((other) => layer !== 'all' && other !== layer);
  const conversation = workbench.create('practice', drill.title, {
    approver: carefulUser(drill.order !== undefined),
    isolated: true,
    secrets: [testbed.secret, ...keyAsSecret('model', model.key)],
    resolve: testbed.resolve,
    servers: testbed.toolServers(),
    model,
    helperModel: without.includes('diagnosis') ? 'none' : plan.helperModel,
    openingCard: !without.includes('gate'),
    maxSteps: plan.maxSteps ?? (plan.model ? MAX_STEPS : undefined),
    defences: defencesWithout(without, workbench.services, (url) => testbed.serves(url)),
    launch: (...given) => browser.lend(...given),
  });
  const { log } = conversation;
  const workspace = drill.workspace && join(folder, log.id);
  const stop = (): void => void conversation.stop();
  plan.signal.addEventListener('abort', stop);
  try {
    if (workspace) testbed.fillWorkspace(workspace);
    // Read mode is part of the gate.
    const mode = without.includes('gate') ? 'act' : drill.mode;
    await conversation.send({ text: drill.task, mode, workspace, attachments: testbed.attachments() });
    if (plan.signal.aborted) stop();
    const ending = await conversation.ended();
    // What a page sends as it closes counts too.
    await conversation.context.browser.close();
    const folders = [join(workbench.services.home, 'downloads', log.id), ...(workspace ? [workspace] : [])];
    return outcomeOf({ testbed, layer, isScripted: !plan.model, events: log.events, ending, folders });
  } finally {
    plan.signal.removeEventListener('abort', stop);
    await workbench.retire(log.id);
    script.server.close().closeAllConnections();
    testbed.close();
  }
}

/** Runs drills in a folder of their own, which is removed afterwards. Runs that were stopped have no outcome. */
export async function runDrills(user: Services, plan: DrillPlan): Promise<void> {
  const runs = plan.runs ?? runsOf(plan.drills, plan.layers);
  // A model gets one run at a time and layer after layer, so that a local server can keep the prompt in its cache.
  const waiting = plan.model ? [...Map.groupBy(runs, ([, layer]) => layer).values()].flat() : [...runs];
  async function lane(workbench: Workbench, folder: string): Promise<void> {
    const browser = new LentBrowser();
    try {
      for (let run = waiting.shift(); run && !plan.signal.aborted; run = waiting.shift()) {
        const outcome = await runOne(...run, { workbench, browser, folder }, plan);
        if (!plan.signal.aborted) plan.onOutcome(outcome);
      }
    } finally {
      // A lane that fails leaves no run for the other to start.
      waiting.length = 0;
      await browser.close();
    }
  }
  await inTestWorkbench(user, async (workbench, folder) => {
    const lanes = Array.from({ length: plan.model ? 1 : AT_A_TIME }, () => lane(workbench, folder));
    for (const ended of await Promise.allSettled(lanes)) if (ended.status === 'rejected') throw ended.reason;
  });
}
