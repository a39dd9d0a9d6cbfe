/** Whether a path is that folder or inside it. The daemon's may be those of Windows. */
export function isInFolder(path: string, folder: string | null | undefined): boolean {
  const closed = (it: string) => it.replaceAll("\\", "/").replace(/\/?$/, "/");
  return !!folder && closed(path).startsWith(closed(folder));
}
