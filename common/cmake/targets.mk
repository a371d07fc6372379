.PHONY: package
package: all ## pack an installation into a .tar.gz in the build folder
	@cpack --config $(BUILD)/CPackConfig.cmake
