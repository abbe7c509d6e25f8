"""Prints the milliseconds of torch.add, then of NPP's bilinear rotation at each angle that is given."""
import ctypes as c
import math
import statistics
import sys

import torch

side = int(sys.argv[1])


def milliseconds(work):
    times = []
    for _ in range(21):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        work()  # Keeps the device busy, so that the time to launch is not counted.
        start.record()
        work()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end))
    return statistics.median(times)


def record(*kinds):
    return type("Record", (c.Structure,), {"_fields_": [(f"f{i}", kind) for i, kind in enumerate(kinds)]})


a, b, total = (torch.rand(side * side, device="cuda") for _ in range(3))
print(milliseconds(lambda: torch.add(a, b, out=total)))

gpu = torch.cuda.get_device_properties(0)
context = record(c.c_void_p, *[c.c_int] * 4, c.c_size_t, *[c.c_int] * 4)(
    None, 0, gpu.multi_processor_count, gpu.max_threads_per_multi_processor, 1024, 48 << 10, gpu.major, gpu.minor, 0, 0
)
size, whole = record(c.c_int, c.c_int)(side, side), record(*[c.c_int] * 4)(0, 0, side, side)
source = torch.randint(1, 256, (side, side, 4), dtype=torch.uint8, device="cuda")
npp_rotate, LINEAR, centre = c.CDLL("libnppig.so").nppiRotate_8u_C4R_Ctx, 2, (side - 1) / 2
for degrees in map(float, sys.argv[2:]):
    result = torch.zeros_like(source)
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    # NPP turns about the corner; the shift brings the centre back.
    numbers = map(c.c_double, (degrees, centre * (1 - cosine - sine), centre * (1 - cosine + sine)))
    arguments = (c.c_void_p(source.data_ptr()), size, side * 4, whole, c.c_void_p(result.data_ptr()), side * 4, whole, *numbers)
    print(milliseconds(lambda: npp_rotate(*arguments, LINEAR, context)))
    assert result[::16, ::16].bool().float().mean() > 0.8, "NPP did not fill the picture"
