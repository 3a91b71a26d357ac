#pragma once

#include <ocfkit/ha/records.hpp>

namespace ocfkit::ha {

class LoadMeter {
public:
    /// From /proc. The use of the cores is the mean since the last call, or else since the boot.
    Load measure();

private:
    double busy_ticks_ = 0;
    double all_ticks_ = 0;
};

} // namespace ocfkit::ha
