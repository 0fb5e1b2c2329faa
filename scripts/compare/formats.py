"""Each file format, against numpy, pandas, Pillow, tifffile and astropy as writers and readers."""

import importlib
import itertools
from pathlib import Path
from typing import Any

import numpy as np
from checker import Array, Checker

fits: Any = importlib.import_module("astropy.io.fits")
image: Any = importlib.import_module("PIL.Image")
imagecodecs: Any = importlib.import_module("imagecodecs")
pandas: Any = importlib.import_module("pandas")
tifffile: Any = importlib.import_module("tifffile")
wcs: Any = importlib.import_module("astropy.wcs")

TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]


def draw(rng: np.random.Generator, code: str, *shape: int) -> Array:
    if np.dtype(code).kind == "f":
        return rng.standard_normal(shape).astype(code)
    return np.frombuffer(rng.bytes(int(np.prod(shape)) * np.dtype(code).itemsize), code).reshape(
        shape
    )


def native(array: Array) -> Array:
    return array.astype(array.dtype.newbyteorder("="))


def save_with_pillow(path: Path, pixels: Array, **options: object) -> None:
    image.fromarray(pixels).save(path, **options)


def check_read(checker: Checker, name: str, path: Path, expected: Array, *flags: object) -> None:
    """A sort keeps types and bits. The positions then show that each value was in its place."""
    expected = native(expected)
    checker.same(f"reading {name}", checker.run("sort", path, *flags), np.sort(expected))
    order = np.argsort(expected, kind="stable").astype(np.uint32)
    checker.same(f"reading {name}: order", checker.run("argsort", path, *flags), order)


def compare_npy(checker: Checker, rng: np.random.Generator) -> None:
    path = checker.scratch / "input.npy"
    for code, version in zip([">f2", ">i8", ">u2"], [(1, 0), (2, 0), (3, 0)], strict=True):
        array = np.asfortranarray(draw(rng, code, 3, 4, 5))
        with path.open("wb") as file:
            np.lib.format.write_array(file, array, version)
        check_read(checker, f".npy {version} of {code} in Fortran order", path, array)


def compare_text(checker: Checker, rng: np.random.Generator) -> None:
    values = rng.standard_normal((1500, 3)) * 10.0 ** rng.integers(-30, 30, (1500, 3))
    values[rng.random(1500) < 0.1, 1] = np.nan
    table = pandas.DataFrame(values, columns=["=a", "größe, cm", "c"])
    path = checker.scratch / "input.csv"
    dialects: list[dict[str, object]] = [
        {"encoding": "utf-8-sig", "lineterminator": "\r\n"},
        {"sep": ";", "decimal": ",", "na_rep": "NA"},
        {"sep": "\t", "encoding": "utf-16"},
        {"decimal": ",", "quoting": 1},
    ]
    for options in dialects:
        table.assign(note='a, "b"; c').to_csv(path, **options)
        check_read(checker, f"CSV with {options}", path, values[:, 1], "--column", "größe, cm")
    table.iloc[:, 1].to_csv(path, index=False)
    check_read(checker, "CSV of one column", path, values[:, 1])
    np.savetxt(path, values, header="a b c")
    check_read(checker, "numpy's text", path, values)

    table.to_csv(path, index=False)
    for suffix, separator in [(".csv", ","), (".tsv", "\t")]:
        output = checker.write(suffix, "sort", path, "--axis", 0)
        back = pandas.read_csv(output, sep=separator, float_precision="round_trip")
        checker.same(f"writing {suffix}", back.to_numpy(), np.sort(values, 0))
        names = list(back.columns)
        checker.report(
            f"names in {suffix}", None if names == ["'=a", "größe, cm", "c"] else str(names)
        )
    checker.same("writing .txt", np.loadtxt(checker.write(".txt", "sort", values)), np.sort(values))


def compare_png(checker: Checker, rng: np.random.Generator) -> None:
    path = checker.scratch / "input.png"
    for code, channels in itertools.product(["u1", "u2"], [(), (2,), (3,), (4,)]):
        pixels = draw(rng, code, 9, 13, *channels)
        path.write_bytes(imagecodecs.png_encode(pixels))
        name = f"PNG of {code} {pixels.shape}"
        checker.same(
            f"reading {name}",
            checker.run("filter", path, "--size", 1, "--median"),
            pixels.astype("f4"),
        )
        output = checker.write(".png", "filter", path, "--size", 1, "--median")
        checker.same(f"writing {name}", imagecodecs.png_decode(output.read_bytes()), pixels)
    colour = image.fromarray(draw(rng, "u1", 9, 13, 3))
    for picture, plain in [(colour.quantize(16), "RGB"), (colour.convert("1"), "L")]:
        picture.save(path)
        check_read(checker, f"PNG of mode {picture.mode}", path, np.asarray(picture.convert(plain)))


def compare_refused_tiffs(checker: Checker, path: Path, pixels: Array) -> None:
    """Valid files that would otherwise be misread."""
    cases: list[tuple[Array, dict[str, object], str]] = [
        (pixels, {"photometric": "minisblack", "truncate": True}, "more pictures"),
        (pixels[..., :2], {"imagej": True, "truncate": True}, "more pictures"),
        (np.stack([pixels[..., :3]] * 3), {"imagej": True, "truncate": True}, "more pictures"),
        (pixels[0].astype("f4"), {"photometric": "miniswhite"}, "its zero is white"),
        (pixels, {"photometric": "minisblack", "volumetric": True}, "a volume"),
    ]
    for array, options, cause in cases:
        tifffile.imwrite(path, array, **options)
        checker.refuses(f"refusing a TIFF with {options}", cause, "sort", path)
    tiles = iter([np.ones((16, 16), "u1"), None])
    tifffile.imwrite(path, tiles, shape=(16, 32), dtype="u1", tile=(16, 16))
    checker.refuses("refusing a sparse TIFF", "never written", "sort", path)


def compare_tiff(checker: Checker, rng: np.random.Generator) -> None:
    path = checker.scratch / "input.tif"
    grey: dict[str, object] = {"photometric": "minisblack"}
    rgb = {"photometric": "rgb"}
    cases: list[tuple[str, tuple[int, ...], dict[str, object]]] = [
        *((code, (2, 20, 35), grey) for code in [*TYPES, "f2"]),
        ("u1", (20, 35, 3), {**rgb, "compression": "lzw", "predictor": True, "rowsperstrip": 7}),
        ("u2", (2, 20, 35, 4), {**rgb, "compression": "zlib", "byteorder": ">"}),
        ("u2", (20, 35), {"compression": "packbits", "bigtiff": True}),
        ("u2", (20, 35), {"tile": (256, 256), "compression": "lzw"}),
        ("u1", (5, 20, 35), {"imagej": True}),
        ("u2", (2, 3, 4, 20, 35), {"imagej": True}),
        ("u1", (2, 3, 20, 35, 3), {"imagej": True, "metadata": {"axes": "TZYXS"}}),
        ("u1", (2, 5, 20, 35), {**grey, "ome": True, "metadata": {"axes": "CZYX"}}),
        ("u1", (2, 20, 35, 3), {**rgb, "ome": True, "metadata": {"axes": "TYXS"}}),
        ("i4", (2, 5, 20, 35), grey),
        ("u2", (20, 35, 5), {**rgb, "extrasamples": [0, 0], "compression": "lzw", "predictor": 2}),
        ("u1", (20, 35, 4), {**rgb, "extrasamples": [0], "tile": (16, 16), "byteorder": ">"}),
        ("u1", (20, 35, 5), {**grey, "planarconfig": "contig"}),
        ("f4", (20, 35, 3), {**rgb, "compression": "zlib", "predictor": True, "tile": (16, 16)}),
    ]
    for code, shape, options in cases:
        pixels = draw(rng, code, *shape)
        tifffile.imwrite(path, pixels, **options)
        name = f"TIFF of {code} {shape} with {options}"
        checker.same(
            f"reading {name}", checker.run("sort", path, "--axis", -2), np.sort(pixels, -2)
        )
        checker.same(
            f"writing {name}", tifffile.imread(checker.write(".tif", "sort", path)), np.sort(pixels)
        )

    for height, width in rng.integers(1, 70, (8, 2)):
        runs = np.sort(draw(rng, "u1", height, width) // 64)
        tifffile.imwrite(path, runs, tile=(16, 32), compression="lzw")
        checker.same(f"reading tiles of LZW, {runs.shape}", checker.run("sort", path), runs)
    tifffile.imwrite(path, runs, imagej=True, colormap=np.zeros((3, 256), "u2"))
    check_read(checker, "a TIFF with a colour table", path, runs)
    for bits, code in [(1, "u1"), (4, "u1"), (12, "u2")]:
        packed = (draw(rng, code, 20, 35) % 2**bits).astype(code)
        tifffile.imwrite(path, packed, bitspersample=bits, rowsperstrip=7, **grey)
        check_read(checker, f"a TIFF of {bits} bits", path, packed)

    mask = rng.random((20, 35)) < 0.3
    tifffile.imwrite(path, mask)
    check_read(checker, "a TIFF of bools", path, mask.astype("u1"))

    planes = draw(rng, "u2", 3, 20, 35)
    for chunks in ({"rowsperstrip": 7}, {"tile": (16, 16)}):
        tifffile.imwrite(path, planes, planarconfig="separate", **chunks, **rgb)
        check_read(checker, f"a planar TIFF with {chunks}", path, np.moveaxis(planes, 0, -1))
    compare_refused_tiffs(checker, path, draw(rng, "u1", 5, 20, 4))
    with tifffile.TiffWriter(path) as writer:
        writer.write(planes[0, ::4, ::4], subfiletype=1)
        writer.write(planes[0])
    check_read(checker, "a TIFF with a thumbnail", path, planes[0])

    smooth = (np.mgrid[:32, :48].sum(0)[..., None] * [1, 2, 3]).astype(np.uint8)
    for name, save in [("tifffile", tifffile.imwrite), ("Pillow", save_with_pillow)]:
        save(path, smooth, compression="jpeg")
        actual = checker.run("filter", path, "--size", 1, "--median")
        checker.close(f"reading a JPEG TIFF by {name}", actual, tifffile.imread(path), 3)
    output = checker.write(".tif", "filter", planes[0], "--size", 1, "--median")
    checker.same(
        "a TIFF as Pillow reads it", np.asarray(image.open(output)), planes[0].astype("f4")
    )


def compare_calibration(checker: Checker, rng: np.random.Generator) -> None:
    path, cells = checker.scratch / "input.tif", draw(rng, "u2", 3, 2, 9, 13)
    sizes = {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 3}
    dialects: list[tuple[dict[str, object], dict[str, object]]] = [
        (
            {"imagej": True, "resolution": (4, 2), "byteorder": ">"},
            {"unit": "um", "yunit": "nm", "spacing": 3},
        ),
        ({"ome": True}, {**sizes, "PhysicalSizeYUnit": "nm"}),
    ]
    for options, metadata in dialects:
        tifffile.imwrite(path, cells, metadata={"axes": "ZCYX", **metadata}, **options)
        with tifffile.TiffFile(checker.write(".tif", "stack", path, "--median")) as file:
            checker.same(f"a stack of {options}", file.asarray(), np.median(cells, 0).astype("f4"))
            said = [file.imagej_metadata[key] for key in ("unit", "yunit", "spacing")]
            kept = (file.series[0].axes, file.pages[0].resolution, *said)
        is_right = kept == ("CYX", (4, 2), "um", "nm", 3)
        checker.report("its calibration", None if is_right else str(kept))


def compare_coordinates(checker: Checker, rng: np.random.Generator) -> None:
    path, system = checker.scratch / "input.fits.gz", wcs.WCS(naxis=3)
    system.wcs.ctype, system.wcs.crval = ["RA---TAN", "DEC--TAN", "FREQ"], [10, 20, 1e9]
    fits.writeto(path, draw(rng, "f4", 3, 4, 5), system.to_header(), overwrite=True)
    for axis, expected in [(0, [10, 20]), (1, [10, 1e9]), (2, [20, 1e9])]:
        header = fits.getheader(checker.write(".fits", "stack", path, "--axis", axis, "--median"))
        kept = wcs.WCS(header, fix=False).wcs_pix2world([[0, 0]], 1)[0]
        checker.close(f"coordinates without axis {axis}", kept, np.array(expected), 1e-9)


def compare_groups(checker: Checker, rng: np.random.Generator) -> None:
    path, values = checker.scratch / "input.csv", rng.integers(-99, 99, 2000) / 4
    values[rng.random(2000) < 0.5] = np.nan
    towns = rng.choice(np.array(["Zug", "New York", 'a, "b"', "Łódź", None]), 2000)
    table = pandas.DataFrame({"town": towns, "day": rng.integers(-50, 50, 2000), "v": values})
    table.to_csv(path, index=False)
    for name in ("sum", "mean", "min", "max", "count", "median"):
        flags = ["--median"] if name == "median" else ["--op", name]
        keys = ["--by", "town", "--by", "day"]
        output = checker.write(".csv", "group", path, *keys, "--column", "v", *flags)
        actual = pandas.read_csv(output, float_precision="round_trip")
        expected = table.groupby(["town", "day"], as_index=False)["v"].agg(name)
        checker.report(f"group {name}", None if actual.equals(expected) else "the tables differ")


def compare_fits(checker: Checker, rng: np.random.Generator) -> None:
    path = checker.scratch / "input.fits"
    for code in TYPES:
        cube = draw(rng, code, 2, 9, 13)
        fits.writeto(path, cube.copy(), overwrite=True)
        checker.same(f"reading FITS of {code}", checker.run("sort", path), np.sort(cube))
        output = checker.write(".fits", "sort", cube)
        checker.same(f"writing FITS of {code}", native(fits.getdata(output)), np.sort(cube))

    stored = rng.integers(-5, 5, (5, 70, 90), np.int16)
    extension = fits.ImageHDU(stored, name="SCI")
    extension.header.update(BSCALE=0.25, BZERO=100, BLANK=-5, EXPTIME=30.0)
    primary = fits.PrimaryHDU(header=fits.Header({"OBJECT": "M 31", "NOTE": "long " * 40 + "."}))
    table = fits.BinTableHDU.from_columns([fits.Column("x", "PJ()", array=[[1], [2] * 999])])
    fits.HDUList([primary, table, extension]).writeto(path, overwrite=True, checksum=True)
    scaled = native(fits.getdata(path, "SCI"))
    check_read(checker, "a scaled FITS extension with blanks", path, scaled)
    output = checker.write(".fits", "stack", path, "--median")
    with fits.open(output, checksum=True) as units:
        units.verify("exception")
        checker.same("stacking a FITS cube", native(units[0].data), np.median(scaled, 0))
        kept = [units[0].header.get(key) for key in ("OBJECT", "NOTE", "EXPTIME", "BLANK")]
    expected = ["M 31", primary.header["NOTE"], 30.0, None]
    checker.report("the carried FITS header", None if kept == expected else str(kept))

    colour, picture = draw(rng, "u1", 9, 13, 3), checker.scratch / "colour.png"
    image.fromarray(colour).save(picture)
    cube_file = checker.write(".fits", "filter", picture, "--size", 1, "--median", "--dtype", "u8")
    checker.same("colour as FITS planes", fits.getdata(cube_file), np.moveaxis(colour, -1, 0))
    output = checker.write(".png", "filter", cube_file, "--size", 1, "--median")
    checker.same("FITS planes as colour", np.asarray(image.open(output)), colour)


def compare(checker: Checker) -> None:
    rng = np.random.default_rng(1)
    for family in (compare_npy, compare_text, compare_png, compare_tiff, compare_fits):
        family(checker, rng)
    for family in (compare_groups, compare_calibration, compare_coordinates):
        family(checker, rng)
