redstep_library(corpus FOLDERS . LINKS redstep_world nlohmann_json::nlohmann_json ZLIB::ZLIB)
