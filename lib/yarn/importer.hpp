// Yarn Spinner as the loader meets it: as a scenario's dialogue, or in place of a whole scenario.
#pragma once

#include <memory>

namespace cbp::model {
class Importer;
}

namespace cbp::yarn {

std::shared_ptr<model::Importer> make_importer();

}  // namespace cbp::yarn
