const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const DAY_GROUPS = new Map(
  Object.entries({ day: '*', daily: '*', weekday: '1-5', weekend: '0,6', week: '1', weekly: '1' }),
);
const USUAL_HOURS: Record<string, number> = { morning: 8, afternoon: 14, evening: 18, night: 22 };
const CLOCK = /^(\d{1,2})(?:[:.]([0-5]\d))? ?(am|pm)?$/;

/** As in "at 7 in the evening" or "at 11 at night". */
const PART_AFTER = / (?:in the|at) (morning|afternoon|evening|night)$/;

const listIn = (text: string): string[] => text.split(/ ?, ?(?:and )?| and /);

/** The half of the day that a bare hour means, as in "evening at 7" or "night at 2". */
function halfOf(hour: number, part = 'morning'): string | undefined {
  if (part === 'morning' || hour > 12) return undefined;
  return part === 'night' && (hour < 6 || hour === 12) ? 'am' : 'pm';
}

/** The minute and hour fields. One pattern can hold several times only if they share their minute. */
function clockFields(text: string, part?: string): string | undefined {
  const times = listIn(text.replace('noon', '12pm').replace('midnight', '12am')).map((time) => {
    const [, hour, minute = 0, half = halfOf(Number(hour), part)] = CLOCK.exec(time) ?? [];
    if (!hour || Number(hour) > (half ? 12 : 23)) return undefined;
    return { minute: Number(minute), hour: half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour) };
  });
  const minute = times[0]?.minute;
  if (times.some((time) => !time || time.minute !== minute)) return undefined;
  return `${minute} ${times.map((time) => time?.hour).join()}`;
}

/** The day, month and weekday fields. */
function dayFields(text: string): string | undefined {
  const monthly = /^month(?:ly)?(?: on the (?:(\d{1,2})(?:st|nd|rd|th)?|(last) day))?$/.exec(text);
  if (monthly) return `${monthly[2] ? 'L' : (monthly[1] ?? 1)} * *`;
  const days = listIn(text.replace(/^week(?:ly)? on /, '')).map((word) => {
    const name = word.replace(/s$/, '');
    const index = name.length >= 3 ? DAYS.findIndex((day) => day.startsWith(name)) : -1;
    return DAY_GROUPS.get(name) ?? (index === -1 ? undefined : String(index));
  });
  return days.includes(undefined) ? undefined : `* * ${days.includes('*') ? '*' : days.join()}`;
}

/** The pattern for words such as "every weekday at 8:30". Nothing, unless every word is understood. */
export function cronFromWords(words: string): string | undefined {
  const text = words
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(every|each|on) /, '')
    .replace(/(?<=\d) ?([ap])\.m\.?/g, '$1m')
    .replace(/(?<=\d) o['’]clock/g, '');
  const [, count = '1', unit] = /^(?:(\d+) ?)?(min|hour)(?:utes?|s|ly)?$/.exec(text) ?? [];
  if (unit) {
    // Cron starts counting again each hour and each day, so other steps would come unevenly.
    const [step, whole] = [Number(count), unit === 'min' ? 60 : 24];
    if (whole % step !== 0) return undefined;
    const field = step === 1 ? '*' : step === whole ? '0' : `*/${step}`;
    return unit === 'min' ? `${field} * * * *` : `0 ${field} * * *`;
  }
  const [timing = '', lastPart] = text.split(PART_AFTER);
  const [period = '', clock, ...rest] = timing.split(' at ');
  const [, days = period, part = lastPart] = /^(.*?) ?\b(morning|afternoon|evening|night)s?$/.exec(period) ?? [];
  const fields = [
    clockFields(clock ?? String(USUAL_HOURS[part ?? ''] ?? 9), part),
    dayFields(days || (part ? 'day' : '')),
  ];
  return rest.length > 0 || fields.includes(undefined) ? undefined : fields.join(' ');
}
