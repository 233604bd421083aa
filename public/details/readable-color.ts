// Relative luminances that give more than WCAG's 4.5 to 1 on each theme's panel.
const BRIGHTEST_ON_LIGHT = 0.15;
const DARKEST_ON_DARK = 0.28;

/** A CSS colour of the hue that `#RRGGBB` asks for, darkened or lightened as far as each theme needs. */
export function readableColor(hex: string): string {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => toLinear(parseInt(hex.slice(at, at + 2), 16)));
  const luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  const mixedWith = (level: number, share: number): string => {
    const channels = [red, green, blue].map((channel) => channel + (level - channel) * Math.max(0, share));
    return `rgb(${channels.map(toByte).join(' ')})`;
  };
  const onLight = mixedWith(0, 1 - BRIGHTEST_ON_LIGHT / luminance);
  const onDark = mixedWith(1, (DARKEST_ON_DARK - luminance) / (1 - luminance));
  return `light-dark(${onLight}, ${onDark})`;
}

function toLinear(byte: number): number {
  const level = byte / 255;
  return level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
}

function toByte(linear: number): number {
  return Math.round(255 * (linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055));
}
