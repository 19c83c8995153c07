/** The limit on the files that users write. It stands apart, so that the shell can know it without a parser. */

export const MAX_FILE_BYTES = 1024 * 1024;

export function tooLarge(path: string): string {
  return `${path}: the file is over 1 MB.`;
}
