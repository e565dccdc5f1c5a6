// `npm test` runs every test but the long ones, which have `@soak` in their titles.
import { runTests } from './run-tests.ts';

await runTests(['-t', '^(?!.*@soak)'], ['--grep-invert', '@soak']);
