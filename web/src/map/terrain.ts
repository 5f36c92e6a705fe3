import type { Ground } from "../api/types";

export const GROUND = "#1a2129";
const WALL = [58, 68, 82, 255];

/** The walls, as a picture with one pixel to a tile. */
export class Terrain {
  readonly width: number;
  readonly height: number;
  readonly picture = document.createElement("canvas");

  constructor({ rows = [], width = rows[0]?.length ?? 1, height = rows.length }: Ground) {
    this.width = this.picture.width = width;
    this.height = this.picture.height = height;
    const image = new ImageData(width, height);
    rows.forEach((row, y) => {
      for (let x = 0; x < width; x++) if (!".GS".includes(row.charAt(x))) image.data.set(WALL, (y * width + x) * 4);
    });
    this.picture.getContext("2d")?.putImageData(image, 0, 0);
  }
}
