// The JSON mode loads the editor's features anyway, and fails if their services are registered after an editor is made.
import 'monaco-editor/features/register.all';
import { editor } from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import JsonWorker from 'monaco-editor/languages/features/json/json.worker?worker';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';
import { z } from 'zod';
import { Table } from '../../shared/rules/rule.ts';

export { editor, MarkerSeverity } from 'monaco-editor/editor';

Object.assign(self, {
  MonacoEnvironment: {
    getWorker: (_id: string, label: string) => (label === 'json' ? new JsonWorker() : new EditorWorker()),
  },
});

// The schema gives completion and hints. Errors come from the table's own reader, so they are those that Save would give.
jsonDefaults.setModeConfiguration({
  completionItems: true,
  hovers: true,
  tokens: true,
  foldingRanges: true,
  documentFormattingEdits: true,
});
jsonDefaults.setDiagnosticsOptions({
  allowComments: true,
  schemas: [{ uri: 'chaperone:rule-table', fileMatch: ['*'], schema: z.toJSONSchema(Table, { target: 'draft-7' }) }],
});

editor.defineTheme('dark', { base: 'vs-dark', inherit: true, rules: [], colors: { 'editor.background': '#16181d' } });
const dark = matchMedia('(prefers-color-scheme: dark)');
const followSystem = (): void => editor.setTheme(dark.matches ? 'dark' : 'vs');
dark.addEventListener('change', followSystem);
followSystem();
