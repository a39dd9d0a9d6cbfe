declare module "postcss-pxtorem" {
  export default function pxToRem(options: {
    propList: string[];
    minPixelValue: number;
    exclude: RegExp;
  }): import("postcss").Plugin;
}
