export const fewestBatchTasks = 2;
export const mostBatchTasks = 20;
