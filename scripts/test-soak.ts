// `npm run test:soak` runs the tests with `@soak` in their titles: at full length or, with `--short`, as CI does.
import { parseArgs } from 'node:util';
import { runTests } from './run-tests.ts';

const { values } = parseArgs({ options: { short: { type: 'boolean' } } });
await runTests(['-t', '@soak'], ['--grep', '@soak'], values.short ? {} : { CHAPERONE_SOAK: '1' });
