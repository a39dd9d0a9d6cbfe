/** The files of a paste, unless it is text: a spreadsheet adds a picture of the cells that are copied. */
export function pastedFiles(clipboard: DataTransfer): File[] {
  const files = [...clipboard.files];
  const lines = clipboard
    .getData("text/plain")
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
  // A file manager adds each file's name, path or address.
  const namesFile = (line: string) =>
    files.some(({ name }) => line.endsWith(name) || line.endsWith(encodeURI(name)));
  return lines.every(namesFile) ? files : [];
}
