#include "study/runs.hpp"

#include "base/random.hpp"
#include "program/value.hpp"

namespace cbp::study {
namespace {

void encode_job(store::ByteWriter& out, const Job& job) {
    out.number(job.size());
    for (const Series& series : job) {
        out.number(series.settings.size());
        for (const Setting& setting : series.settings) {
            out.text(setting.name);
            out.text(setting.text);
            out.number(setting.number ? 1 : 0);
            if (setting.number) out.word(program::to_word(*setting.number));
        }
        out.number(series.seeds.first);
        out.number(series.seeds.count);
    }
}

}  // namespace

std::uint64_t run_count(const Job& job) {
    std::uint64_t runs = 0;
    for (const Series& series : job) runs += series.seeds.count;
    return runs;
}

std::uint64_t hash_of(const Job& job) {
    store::ByteWriter out;
    encode_job(out, job);
    return random::fnv1a64(out.bytes);
}

void encode(store::ByteWriter& out, const Assignment& assignment) {
    out.number(assignment.first);
    encode_job(out, assignment.part);
}

Assignment decode_assignment(store::ByteReader& in) {
    Assignment assignment{in.number()};
    assignment.part.resize(in.count());
    for (Series& series : assignment.part) {
        series.settings.resize(in.count());
        for (Setting& setting : series.settings) {
            setting.name = in.text();
            setting.text = in.text();
            if (in.number() != 0) setting.number = program::to_number(in.word());
        }
        series.seeds = {in.number(), in.number()};
    }
    return assignment;
}

void encode(store::ByteWriter& out, const Block& block) {
    out.number(block.first);
    out.number(block.troubles.size());
    for (const Trouble trouble : block.troubles) out.number(static_cast<std::uint32_t>(trouble));
    out.number(block.values.size());
    for (const double value : block.values) out.word(program::to_word(value));
    out.number(block.texts.size());
    for (const std::string& text : block.texts) out.text(text);
}

Block decode_block(store::ByteReader& in) {
    Block block{in.number()};
    block.troubles.resize(in.count());
    for (Trouble& trouble : block.troubles) trouble = static_cast<Trouble>(in.number());
    block.values.resize(in.count());
    for (double& value : block.values) value = program::to_number(in.word());
    block.texts.resize(in.count());
    for (std::string& text : block.texts) text = in.text();
    return block;
}

}  // namespace cbp::study
