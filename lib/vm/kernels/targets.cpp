#include <vector>

#define HWY_TARGET_INCLUDE "vm/kernels/targets.cpp"
#include "vm/kernels/each_target.hpp"

namespace cbp::vm::HWY_NAMESPACE {

static Kernels make_kernels() {
    Kernels kernels{};
    for (const auto add :
         {add_arithmetic, add_drifts, add_draws, add_smalls, add_masks, add_clearances, add_scans, add_huddles})
        add(kernels);
    return kernels;
}

}  // namespace cbp::vm::HWY_NAMESPACE

#if HWY_ONCE
namespace cbp::vm {

static_assert(std::endian::native == std::endian::little, "masks are read both as words and as bytes");

// Highway's own detection is in its shared library, which spends milliseconds calibrating a timer as it loads.
std::span<const Target> targets() {
    static const std::vector<Target> supported = [] {
        std::vector<Target> list;
#if HWY_ARCH_X86_64
        const auto offer = [&](std::string_view name, bool runs_here, Kernels (*make)()) {
            if (runs_here && make != nullptr) list.push_back({name, make()});
        };
        const bool avx512 = __builtin_cpu_supports("x86-64-v4");
        offer("avx512",
              avx512 && __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bitalg") &&
                  __builtin_cpu_supports("avx512vpopcntdq"),
              HWY_CHOOSE_AVX3_DL(make_kernels));
        offer("avx512f", avx512, HWY_CHOOSE_AVX3(make_kernels));
        offer("avx2", __builtin_cpu_supports("x86-64-v3"), HWY_CHOOSE_AVX2(make_kernels));
        offer("sse4", __builtin_cpu_supports("x86-64-v2"), HWY_CHOOSE_SSE4(make_kernels));
#endif
        list.push_back({"baseline", HWY_STATIC_DISPATCH(make_kernels)()});
        return list;
    }();
    return supported;
}

}  // namespace cbp::vm
#endif
