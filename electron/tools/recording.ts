import { isEvent } from '../../shared/events/events.ts';
import { locatorOf, type RecordingHints } from '../browser/locator.ts';
import type { Log } from '../store/log.ts';
import { locate, type Place } from './browser/inputs.ts';
import type { Tool, ToolContext } from './tool.ts';

export const hintsFrom = ({ events }: Log): RecordingHints => ({
  message: events
    .flatMap((event) => {
      if (event.type === 'workflow') return event.values.map(([, value]) => value);
      return event.type === 'message' ? event.passage.text : [];
    })
    .join('\n'),
  hadRow: (role, name) =>
    events
      .filter(isEvent('aimed'))
      .some(({ control }) => control?.role === role && control.name === name && control.row),
});

async function logAim(
  tool: Tool,
  input: Place & { to_ref?: string; text?: string },
  context: ToolContext,
  log: Log,
): Promise<void> {
  const { call, browser } = context;
  const tab = browser.running?.current;
  if (!call || !tab || tab.isBlocked) return;
  const described = (place: Place): ReturnType<typeof locatorOf> =>
    locate(place, context)
      .then((target) => locatorOf(target, browser.host, hintsFrom(log)))
      // The tool itself says what is wrong with a ref.
      .catch(() => undefined);
  const { ref, text, to_ref: goalRef } = input;
  const shows = tool.text === 'aim' ? text : undefined;
  const found = ref || shows ? await described({ ref, shows }) : undefined;
  const goal = goalRef ? await described({ ref: goalRef }) : undefined;
  const aim = { control: found?.locator, goal: goal?.locator, isAlone: found?.isAlone };
  log.append({ type: 'aimed', call: call.id, page: tab.url, ...aim });
}

/** Makes a browser tool log what it is about to act on, for a replay or a workflow to find again. */
export const recording = (tool: Tool, log: Log): Tool =>
  tool.replays === false
    ? tool
    : {
        ...tool,
        async run(input, context, judged) {
          await logAim(tool, input as Place, context, log);
          return tool.run(input, context, judged);
        },
      };
