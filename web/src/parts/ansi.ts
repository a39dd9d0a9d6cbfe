/** The sixteen colours that programs name by number: black, red, green, yellow, blue, magenta, cyan, white. */
export const ansiColors = {
  light: [
    ...["#17191f", "#c62f2f", "#147a47", "#8a6100", "#0b6bcb", "#9340bf", "#0e7482", "#c6cad4"],
    ...["#626977", "#d13b3b", "#1a8550", "#946a00", "#2273d4", "#a04ccc", "#12808f", "#f0f1f4"],
  ],
  dark: [
    ...["#272b33", "#ff7a7a", "#4cc98a", "#e5c76b", "#5cb3ff", "#c995f5", "#56cfd8", "#c9cdd6"],
    ...["#808897", "#ff9b9b", "#74dfa8", "#f2da91", "#8ac8ff", "#dab4fa", "#83e0e7", "#ffffff"],
  ],
};
