/** What is selected in each terminal that is on show, by session. */
export const terminalSelections = new Map<string, string>();
