// Integers of any size, as people read them.

const THOUSANDS = new Intl.NumberFormat("en-US");

/** @param {string | bigint} number */
export const grouped = (number) => THOUSANDS.format(BigInt(number)).replace("-", "−");

/** In full up to `digits` digits, and beyond as the command writes it: 1.844e19. @param {string | bigint} number */
export function short(number, digits = 15) {
  const [, sign, all = ""] = /^(-?)(\d+)$/.exec(String(number)) ?? [];
  return all.length <= digits ? grouped(number) : `${sign && "−"}${all[0]}.${all.slice(1, 4)}e${all.length - 1}`;
}

/** A count as it can be typed again. @param {string} count */
export function typable(count) {
  if (/^[1-9]0{15,}$/.test(count)) return `${count[0]}e${count.length - 1}`;
  const bits = BigInt(count).toString(2);
  return bits.length > 14 && /^10*$/.test(bits) ? `2^${bits.length - 1}` : grouped(count);
}

/** The same, but a long one by its magnitude. @param {string} count */
export const brief = (count) => (typable(count).length <= 23 ? typable(count) : `≈ ${short(count)}`);

/** In full, but one of over 36 digits by its ends and its magnitude. @param {string | bigint} number */
export function exact(number) {
  const text = grouped(number);
  return text.length <= 48 ? text : `${text.slice(0, text.indexOf(",", 6))},…${text.slice(-12)} (${short(number)})`;
}

/** Pixels to cells, as Golly writes it. @param {number} zoom */
export function scale(zoom) {
  return zoom <= 0 ? `${2 ** -zoom}:1` : zoom <= 10 ? `1:${2 ** zoom}` : `1:2^${zoom}`;
}
