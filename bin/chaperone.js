#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { runOnNode24 } from './node24.js';

await runOnNode24(fileURLToPath(new URL('../out/main/cli.js', import.meta.url)), process.argv.slice(2));
