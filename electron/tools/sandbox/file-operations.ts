import { editFile } from './edit-file.ts';
import type { FileOperation } from './file-operation.ts';
import { listFiles } from './list-files.ts';
import { readFile } from './read-file.ts';
import { searchFiles } from './search-files.ts';
import { writeFile } from './write-file.ts';

export const fileOperations: FileOperation[] = [listFiles, readFile, searchFiles, writeFile, editFile];
