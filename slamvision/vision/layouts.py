"""What the models take and give. Training and inference both read it from here."""

from slamvision.sighting import Look

# The finder's channels, for each cell.
CELL = 4  # pixels
THING, LIMB, QUALITY = 0, 1, 2  # logits; QUALITY is how good this cell's vote is
OFFSET = slice(3, 5)  # from the cell to the centre, in units of TYPICAL_RADIUS
SHAPE = slice(5, 8)  # Ellipse.log_shape, less the log of TYPICAL_RADIUS
FINDER_CHANNELS = 8
TYPICAL_RADIUS = 16.0  # pixels
RADII = (7.0, 42.0)  # pixels; what the finder is trained on

# The face model's crop, and its numbers.
FACE_SIZE = 80  # pixels
FACE_MARGIN = 1.25  # radii
LOOKS = (Look.FRONT, Look.REVERSE, Look.SLAMMER, Look.OTHER)
CLASSES = slice(0, 5)  # logits of LOOKS, then of "no round thing"
COVERS = 5  # logit
CORRECTION = slice(6, 11)  # the true outline in the crop, in radii: x, y and log shape
FACE_NUMBERS = 11

# The look model's crop. It gives the logits of CLASSES.
LOOK_SIZE = 126  # pixels; nine patches of its encoder
LOOK_MARGIN = 1.15  # radii; room for the shadow that tells a disc from print

# The relief model takes a rim, unrolled. It gives the nats for its being print, with no edge or shadow.
RELIEF_SIZE = (16, 128)  # rows and columns
RELIEF_RADII = (0.86, 1.2)

# The series model takes a face, unrolled, with what shows of it as a fourth colour. It gives a map for each way in
# which two reverses may be alike. The nats for their being of one series are the products of two maps, added up.
SERIES_SIZE = (32, 128)  # rings and angles
SERIES_CELL = 4  # pixels
SERIES_WAYS = 3
SERIES_SIGNS = (1,) * 16 + (-1,) * 4  # of the channels' products; with both, a part can speak against every other

# The segmenter takes cues from a frame, the one about a tenth of a second before it, and the background.
SEGMENTER_CUES = 16  # for each cell
SEGMENTER_AREA = 256 * 144  # pixels
SEGMENTER_STRIDE = 16  # pixels; its sides divide by this
SEGMENTER_CELL = 2  # pixels
SEGMENTS = (  # its chances: four channels of each, for the cells of a 2×2 block
    "limb",
    "held",  # a round thing in a hand
    "loose",  # a round thing that no hand holds, and that the background does not show so
    "fast",  # such a thing, over a radius from where the earlier frame had it
    "moving",  # something loose has moved here since the earlier frame
    "changed",  # the background no longer shows what lies here
)

# The spotter takes cues for a run of steps, and gives the logit of a throw's having landed a little before the last.
SPOTTER_RATE = 15  # steps a second
SPOTTER_STEPS, SPOTTER_AHEAD = 41, 9  # all that it takes, and those after the one that it judges
SPOTTER_RINGS = (1.3, 2.8, 5.0, 8.0, 13.0)  # radii around the stack, at which one ring ends and the next begins
SPOTTER_CUES = 66  # in each ring the SEGMENTS, limbs that come and go, and flights; then what else has changed or lasts
SPOTTER_EVENTS = slice(36, 62)  # those cues that do not last

# The field model takes a whole picture, squeezed to this size. For each cell it gives the logit of its being field.
FIELD_SIZE = (256, 160)  # pixels
FIELD_CELL = 2  # pixels
